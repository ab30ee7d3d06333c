// The imports for a game's variables, which a module names by scope and index.
#include "binding.hpp"
#include "bitstep/internal/loaded_game.hpp"
#include "bitstep/internal/wording.hpp"

namespace bitstep::modules {
namespace {

constexpr std::uint64_t stored_bytes_max = std::uint64_t{1} << 28;

/// The declaration, or null after a trap. The world searches its variables one by one, so this
/// charges for their number.
[[gnu::always_inline]] inline const Declaration* find_variable(Guest& guest, Scope scope,
                                                               std::uint32_t var) {
    const Schema& schema = guest.world->game().schema();
    const std::vector<Declaration>& declared = scope == Scope::actor  ? schema.actor_vars
                                               : scope == Scope::seat ? schema.seat_vars
                                                                      : schema.world_vars;
    if (scope == Scope::action || var >= declared.size()) {
        guest.trap("there is no such variable");
        return nullptr;
    }
    return declared.size() < 16 || guest.charge(declared.size() / 16 * 8) ? &declared[var]
                                                                          : nullptr;
}

/// Checks what a typed handle guarantees in a linked game, and charges for checking an enum's name.
bool is_writable(Guest& guest, const Declaration& declared, const Value& value,
                 bool is_entire_list) {
    const ValueType& type = declared.type;
    const bool is_list = is_entire_list && type.is_list;
    const bool is_text = type.kind == ValueKind::enumeration || type.kind == ValueKind::text;
    // The kinds are in the order of a value's types, which start with the empty one.
    const std::size_t wanted = is_text ? 7 : static_cast<std::size_t>(type.kind) + 1;
    const auto fits = [wanted](const Value& item) {
        return !item.is_list() && item.content().index() == wanted;
    };
    bool is_valid = is_list ? value.is_list() : fits(value);
    const std::size_t items = is_list ? value.list_size() : 1;
    for (std::size_t i = 0; is_list && is_valid && i < items; ++i) is_valid = fits(value.item(i));
    if (!is_valid) {
        guest.trap("the variable " + declared.name.str() + " was given a value of another type");
        return false;
    }
    if (!is_text && !type.is_list) return true;
    return guest.charge(std::uint64_t{items} * type.choices.size()) && check_stored_bytes(guest);
}

/// A list comes without its items, so that reading one of them does not copy them all.
void get_var(Guest& guest, const World& world, std::uint32_t to, Scope scope, std::uint32_t owner,
             std::uint32_t var) {
    if (find_variable(guest, scope, var) == nullptr) return;
    const Value* const value = internal::read_var(world, scope, owner, var);
    if (value == nullptr) return store(guest, to, Value{});
    if (!value->is_list()) return store(guest, to, *value);
    store(guest, to, Value{Value::List{}});
    store(guest, to + value_length_offset, static_cast<std::uint32_t>(value->list_size()));
}

Value get_item(Guest& guest, const World& world, Scope scope, std::uint32_t owner,
               std::uint32_t var, std::uint32_t index) {
    if (find_variable(guest, scope, var) == nullptr) return {};
    const Value* const list = internal::read_var(world, scope, owner, var);
    return list != nullptr && index < list->list_size() ? list->item(index) : Value{};
}

void set_var(Guest& guest, World& world, Scope scope, std::uint32_t owner, std::uint32_t var,
             Value&& value) {
    const Declaration* const declared = find_variable(guest, scope, var);
    if (declared == nullptr || (!value.empty() && !is_writable(guest, *declared, value, true)))
        return;
    internal::write_var(world, scope, owner, var, std::move(value));
}

void put_item(Guest& guest, World& world, Scope scope, std::uint32_t owner, std::uint32_t var,
              std::optional<std::int64_t> index, Value&& item) {
    const Declaration* const declared = find_variable(guest, scope, var);
    if (declared == nullptr) return;
    if (!declared->type.is_list)
        return guest.trap("the variable " + declared->name.str() + " is not a list");
    if (!is_writable(guest, *declared, item, false)) return;
    internal::write_item(world, scope, owner, var, index, std::move(item));
}

void set_item(Guest& guest, World& world, Scope scope, std::uint32_t owner, std::uint32_t var,
              std::int64_t index, Value&& item) {
    put_item(guest, world, scope, owner, var, index, std::move(item));
}

void append_item(Guest& guest, World& world, Scope scope, std::uint32_t owner, std::uint32_t var,
                 Value&& item) {
    put_item(guest, world, scope, owner, var, std::nullopt, std::move(item));
}

void open_holders(Guest& guest, const World& world, std::uint32_t var) {
    if (find_variable(guest, Scope::actor, var) == nullptr) return;
    const std::span<const ActorId> ids = internal::holders(world, var);
    if (!guest.charge(std::uint64_t{10} * ids.size())) return;
    guest.cursors.push_back({var, !world.fault().empty(), guest.cursor_ids.size()});
    guest.cursor_ids.insert(guest.cursor_ids.end(), ids.rbegin(), ids.rend());
}

/// Like `World::for_each_with`, this skips actors that have lost the variable, and stops at a
/// fault.
ActorId next_holder(Guest& guest, const World& world) {
    if (guest.cursors.empty()) {
        guest.trap("next_holder was called without open_holders");
        return ActorId::none;
    }
    const Cursor cursor = guest.cursors.back();
    std::vector<ActorId>& ids = guest.cursor_ids;
    if (world.fault().empty() == cursor.was_faulted) ids.resize(cursor.first);
    while (ids.size() > cursor.first) {
        const ActorId id = ids.back();
        ids.pop_back();
        if (internal::is_holder(world, id, cursor.var)) return id;
    }
    guest.cursors.pop_back();
    return ActorId::none;
}

}  // namespace

bool check_stored_bytes(Guest& guest) {
    if (std::exchange(internal::fuel_meter(*guest.world).has_measured_storage, true)) return true;
    if (internal::stored_bytes(*guest.world) <= stored_bytes_max) return true;
    guest.trap(
        internal::over_limit(stored_bytes_max, "bytes in timers and in world and seat variables"));
    return false;
}

void add_variable_imports(Imports& imports) {
    bind<get_var, 15>(imports, "get_var");
    bind<set_var, 30>(imports, "set_var");
    bind<get_item, 15>(imports, "get_item");
    bind<set_item, 50>(imports, "set_item");
    bind<append_item, 50>(imports, "append_item");
    bind<open_holders, 30>(imports, "open_holders");
    bind<next_holder, 10>(imports, "next_holder");
    bind<&World::vars, 50>(imports, "vars");
    bind<&World::seat_vars, 50>(imports, "seat_vars");
}

}  // namespace bitstep::modules
