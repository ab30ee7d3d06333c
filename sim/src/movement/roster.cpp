#include "movement/roster.hpp"

#include <algorithm>
#include <iterator>

namespace bitstep::movement {

std::span<const Roster::Line> Roster::lines(const Things& things) {
    if (noted_.empty()) return lines_;
    std::erase_if(lines_, [&](const Line& line) {
        return things[line.slot].id != line.id || !things[line.slot].moves();
    });
    for (const Slot slot : noted_) {
        if (things[slot].moves()) added_.push_back({things[slot].id, slot});
    }
    std::ranges::sort(added_);
    std::ranges::merge(lines_, added_, std::back_inserter(merged_));
    lines_.assign(merged_.begin(), std::unique(merged_.begin(), merged_.end()));
    noted_.clear();
    added_.clear();
    merged_.clear();
    return lines_;
}

}  // namespace bitstep::movement
