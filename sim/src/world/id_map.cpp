#include "world/id_map.hpp"

#include <utility>

#include "bitstep/result.hpp"

namespace bitstep {

void IdMap::insert(ActorId id, Slot slot) {
    if (++size_ * 2 > entries_.size()) grow();
    entries_[probe(id)] = {id, slot};
}

// Reinserts the entries that follow in the probe sequence, because a search would stop at the gap.
void IdMap::erase(ActorId id) {
    std::size_t place = probe(id);
    BITSTEP_ASSERT(entries_[place].id == id);
    entries_[place] = {};
    --size_;
    for (place = next_probe(place); entries_[place].id != ActorId::none;
         place = next_probe(place)) {
        const IdEntry entry = std::exchange(entries_[place], {});
        entries_[probe(entry.id)] = entry;
    }
}

void IdMap::grow() {
    const std::vector<IdEntry> old =
        std::exchange(entries_, std::vector<IdEntry>(entries_.size() * 2));
    --shift_;
    for (const IdEntry& entry : old) {
        if (entry.id != ActorId::none) entries_[probe(entry.id)] = entry;
    }
}

}  // namespace bitstep
