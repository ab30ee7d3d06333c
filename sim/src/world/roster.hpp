#pragma once

#include <span>
#include <vector>

#include "bitstep/world/game.hpp"
#include "world/id_map.hpp"
#include "world/id_set.hpp"

namespace bitstep {

/// What an actor has apart from its 3D and 2D components. A free slot has the id `none`.
struct ActorRecord {
    ActorId id = ActorId::none;
    bool destroyed = false;
    Text name;
    Text kind;
    Values vars;
};

/// The value of that name, or null. With the few variables of one owner, this beats a search.
inline const Value* find_value(const Values& values, const Text& name) {
    for (const Values::Entry& entry : values) {
        if (entry.name == name) return &entry.value;
    }
    return nullptr;
}

/// Which actors exist, in which slots, and which of them have which variables.
class Roster {
public:
    explicit Roster(const Game& game);

    [[nodiscard]] Slot find(ActorId id) const { return slots_.find(id); }
    [[nodiscard]] bool is_alive(ActorId id) const {
        const Slot slot = find(id);
        return slot != no_slot && !records_[slot].destroyed;
    }
    [[nodiscard]] const ActorRecord& operator[](Slot slot) const { return records_[slot]; }
    /// Every slot, free ones included.
    [[nodiscard]] std::span<const ActorRecord> records() const { return records_; }
    [[nodiscard]] std::size_t size() const { return records_.size() - free_.size(); }

    Slot add(ActorId id);
    void set_names(Slot slot, const Text& name, const Text& kind);
    void mark_destroyed(Slot slot);
    void remove(Slot slot);

    /// Sets the game's actor variable number `var`, or unsets it if `value` is empty. It returns
    /// whether that changed anything.
    bool set_var(Slot slot, std::uint32_t var, Value value);

    /// The living actors that have a variable, and those that tick, by ascending id.
    [[nodiscard]] std::span<const ActorId> holders(std::uint32_t var);
    [[nodiscard]] std::span<const ActorId> tickers();
    [[nodiscard]] bool is_holder(ActorId id, std::uint32_t var) const;
    [[nodiscard]] bool is_ticker(ActorId id) const;

private:
    [[nodiscard]] bool has(const ActorRecord& record, std::uint32_t var) const;
    [[nodiscard]] bool ticks(const ActorRecord& record) const;

    const Game* game_;
    std::vector<ActorRecord> records_;
    std::vector<Slot> free_;
    IdMap slots_;
    std::vector<IdSet> holders_;
    IdSet tickers_;
};

}  // namespace bitstep
