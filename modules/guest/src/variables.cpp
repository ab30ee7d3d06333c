// Values, and the methods of `World` for variables.
//
// A list that `World::read` returns has no items of its own. Its `chunks_` holds its length instead
// of a pointer, and `Value::item` fetches each item from the host. Only the templates in world.hpp
// see such a list, and they are done with it before the next read.
#include <cstring>

#include "call.hpp"

namespace bitstep {
namespace {

struct LastRead {
    bs_value value;
    std::uint32_t scope;
    std::uint32_t owner;
    std::uint32_t var;
    bs_value item;
};

LastRead last_read;

/// Frees the only kind of value in `last_read` that owns memory.
[[gnu::always_inline]] inline void release_text(bs_value& value) {
    if (value.type == BS_STRING) [[unlikely]] {
        guest::from_c<Text>(&value.text).~Text();
    }
}

template <class T>
[[gnu::always_inline]] inline bool copy_if(const Value& value, bs_value& to) {
    const T* const typed = value.get_if<T>();
    if (typed != nullptr) std::memcpy(&to, typed, sizeof(T));
    return typed != nullptr;
}

/// The type is known once this is inlined, so the compiler drops the other cases. It also drops the
/// original and its destructor, which it could not if the import were given the original.
[[gnu::always_inline]] inline bs_value bytes_of(const Value& value) {
    bs_value bytes;
    if (!copy_if<bool>(value, bytes) && !copy_if<std::int64_t>(value, bytes) &&
        !copy_if<Fixed>(value, bytes) && !copy_if<ActorId>(value, bytes)) {
        std::memcpy(&bytes, &value, offsetof(bs_value, type));
    }
    bytes.type = static_cast<std::uint8_t>(value.content().index());
    return bytes;
}

}  // namespace

[[gnu::always_inline]] const Value* World::read(Scope scope, std::uint32_t owner,
                                                detail::VarKey key) const {
    release_text(last_read.value);
    bitstep_get_var(&last_read.value, static_cast<std::uint32_t>(scope), owner, key.index);
    if (last_read.value.type == BS_ITEMS) [[unlikely]] {
        last_read.scope = static_cast<std::uint32_t>(scope);
        last_read.owner = owner;
        last_read.var = key.index;
    }
    return last_read.value.type == BS_EMPTY ? nullptr : &guest::from_c<Value>(&last_read.value);
}

[[gnu::always_inline]] void World::write(Scope scope, std::uint32_t owner, detail::VarKey key,
                                         Value value) {
    guest::call(bitstep_set_var, scope, owner, key.index, bytes_of(value));
}

[[gnu::always_inline]] void World::write_item(Scope scope, std::uint32_t owner, detail::VarKey key,
                                              std::optional<std::int64_t> index, Value item) {
    if (!index) return guest::call(bitstep_append_item, scope, owner, key.index, bytes_of(item));
    guest::call(bitstep_set_item, scope, owner, key.index, *index, bytes_of(item));
}

void World::visit_holders(detail::VarKey key, const std::function<void(ActorId)>& visit) const {
    bitstep_open_holders(key.index);
    while (const bs_id id = bitstep_next_holder()) visit(ActorId{id});
}

Value::Value(List value) : content_(std::move(value)) {}

std::size_t Value::list_size() const {
    if (chunks_.get() != nullptr) return reinterpret_cast<std::size_t>(chunks_.get());
    const List* const list = std::get_if<List>(&content_);
    return list != nullptr ? list->size() : 0;
}

const Value& Value::item(std::size_t index) const {
    BITSTEP_ASSERT(index < list_size());
    if (chunks_.get() == nullptr) return (*std::get_if<List>(&content_))[index];
    release_text(last_read.item);
    last_read.item = bitstep_get_item(last_read.scope, last_read.owner, last_read.var, index);
    return guest::from_c<Value>(&last_read.item);
}

const Value::Content& Value::contiguous_content() const {
    return content_;
}

bool Value::operator==(const Value& other) const {
    return content_ == other.content_;
}

void detail::ChunkedListRef::retain() const {}
void detail::ChunkedListRef::release() {}

}  // namespace bitstep
