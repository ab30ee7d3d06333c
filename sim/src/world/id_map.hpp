#pragma once

#include <cstddef>
#include <vector>

#include "bitstep/ids.hpp"
#include "slot.hpp"

namespace bitstep {

/// An open-addressing hash map from actor id to slot. Consecutive ids are adjacent, so iterating by
/// id reads memory in order. A large probe stride escapes such a run at once.
class IdMap {
public:
    [[nodiscard]] Slot find(ActorId id) const { return entries_[probe(id)].slot; }

    /// The id must be new, and not `none`.
    void insert(ActorId id, Slot slot);
    void erase(ActorId id);

private:
    struct IdEntry {
        ActorId id = ActorId::none;
        Slot slot = no_slot;
    };

    /// 2^32 divided by the golden ratio, whose multiples spread most evenly.
    static constexpr std::uint32_t golden = 0x9E3779B1U;

    // The id's high bits offset the whole run, so that distant ids do not collide.
    [[nodiscard]] std::size_t home_of(ActorId id) const {
        if (number(id) < entries_.size()) return number(id);  // A shortcut with the same result.
        const std::uint32_t lap = number(id) >> (32 - shift_);
        return (number(id) + (lap * lap * golden >> shift_)) & (entries_.size() - 1);
    }

    // The stride is odd, so it reaches every entry.
    [[nodiscard]] std::size_t next_probe(std::size_t place) const {
        return (place + (golden >> shift_ | 1)) & (entries_.size() - 1);
    }

    /// Where `id` is, or the empty entry where it would go.
    [[nodiscard]] std::size_t probe(ActorId id) const {
        std::size_t place = home_of(id);
        while (entries_[place].id != id && entries_[place].id != ActorId::none) {
            place = next_probe(place);
        }
        return place;
    }

    void grow();

    std::vector<IdEntry> entries_ = std::vector<IdEntry>(16);
    int shift_ = 28;
    std::size_t size_ = 0;
};

}  // namespace bitstep
