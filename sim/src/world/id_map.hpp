#pragma once

#include <cstddef>
#include <vector>

#include "bitstep/ids.hpp"
#include "slot.hpp"

namespace bitstep {

/// Finds an actor's slot from its id, by open addressing. Consecutive ids lie side by side, so a
/// walk over ascending ids reads memory in order, and a long stride leaves any such run at once.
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

    /// 2^32 divided by the golden ratio, whose multiples spread most evenly.
    static constexpr std::uint32_t golden = 0x9E3779B1U;

    // The bits that do not fit shift the whole run, so that ids far apart do not share a place.
    [[nodiscard]] std::size_t home_of(ActorId id) const {
        if (number(id) < entries_.size()) return number(id);  // The same, for less work.
        const std::uint32_t lap = number(id) >> (32 - shift_);
        return (number(id) + (lap * lap * golden >> shift_)) & (entries_.size() - 1);
    }

    // The stride is odd, so it reaches every entry.
    [[nodiscard]] std::size_t after(std::size_t place) const {
        return (place + (golden >> shift_ | 1)) & (entries_.size() - 1);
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
