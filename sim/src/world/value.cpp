#include "bitstep/world/value.hpp"

#include "bitstep/result.hpp"
#include "state/chunked_list.hpp"

namespace bitstep {

Value::Value(List value) : content_(List{}) {
    if (value.size() <= ChunkedList::chunk_size) {
        content_ = std::move(value);
    } else {
        chunks_ = detail::ChunkedListRef{new ChunkedList{std::move(value)}};
    }
}

std::size_t Value::list_size() const {
    if (chunks_.get() != nullptr) return chunks_.get()->size();
    const List* const list = std::get_if<List>(&content_);
    return list != nullptr ? list->size() : 0;
}

const Value& Value::item(std::size_t index) const {
    BITSTEP_ASSERT(index < list_size());
    if (chunks_.get() != nullptr) return (*chunks_.get())[index];
    return (*std::get_if<List>(&content_))[index];
}

const Value::Content& Value::contiguous_content() const {
    return chunks_.get()->contiguous();
}

bool Value::operator==(const Value& other) const {
    const ChunkedList* const own = chunks_.get();
    const ChunkedList* const others = other.chunks_.get();
    if (own == others) return content_ == other.content_;
    return own != nullptr && others != nullptr && *own == *others;
}

}  // namespace bitstep
