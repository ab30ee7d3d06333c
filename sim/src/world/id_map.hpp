#pragma once

#include <cstddef>
#include <vector>

#include "bitstep/ids.hpp"
#include "slot.hpp"

namespace bitstep {

/// Finds an actor's slot from its id, by open addressing. Ids are scattered in runs of `run`, so
/// that a walk over ascending ids stays in the cache while no choice of ids crowds one place.
class IdMap {
public:
    [[nodiscard]] Slot find(ActorId id) const { return entries_[place_of(id)].slot; }

    /// The id must be new, and not `none`.
    void insert(ActorId id, Slot slot);
    void erase(ActorId id);

private:
    struct Entry {
        ActorId id = ActorId::none;
        Slot slot = no_slot;
    };

    static constexpr std::uint32_t run = 8;

    // A run starts at any entry, so ids that are all multiples of `run` spread over all of them.
    [[nodiscard]] std::size_t home_of(ActorId id) const {
        const std::uint32_t scattered = number(id) / run * 0x9E3779B1U;
        return ((scattered >> shift_) + number(id) % run) & (entries_.size() - 1);
    }

    // The stride clears a whole run at once, and is odd, so it reaches every entry.
    [[nodiscard]] std::size_t after(std::size_t place) const {
        return (place + run + 1) & (entries_.size() - 1);
    }

    /// Where `id` is, or the empty entry where it would go.
    [[nodiscard]] std::size_t place_of(ActorId id) const {
        std::size_t place = home_of(id);
        while (entries_[place].id != id && entries_[place].id != ActorId::none) {
            place = after(place);
        }
        return place;
    }

    void grow();

    std::vector<Entry> entries_ = std::vector<Entry>(16);
    int shift_ = 28;
    std::size_t size_ = 0;
};

}  // namespace bitstep
