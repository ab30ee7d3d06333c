#include "world/id_map.hpp"

#include <utility>

namespace bitstep {

void IdMap::insert(ActorId id, Slot slot) {
    if (++size_ * 2 > entries_.size()) grow();
    entries_[place_of(id)] = {id, slot};
}

// Entries that were probed past the gap are put in again, or a search would stop short of them.
void IdMap::erase(ActorId id) {
    std::size_t place = place_of(id);
    entries_[place] = {};
    --size_;
    for (place = after(place); entries_[place].id != ActorId::none; place = after(place)) {
        const Entry entry = std::exchange(entries_[place], {});
        entries_[place_of(entry.id)] = entry;
    }
}

void IdMap::grow() {
    const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(entries_.size() * 2));
    --shift_;
    for (const Entry& entry : old) {
        if (entry.id != ActorId::none) entries_[place_of(entry.id)] = entry;
    }
}

}  // namespace bitstep
