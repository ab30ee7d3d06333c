#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "bitstep/ids.hpp"

namespace bitstep {

/// The ids for which some condition holds, tidied only when they are read, so that adding and
/// dropping one is cheap. `holds` is that condition, and has the last word.
class IdSet {
public:
    void add(ActorId id, const auto& holds) {
        // A set that nobody reads would otherwise grow for ever.
        if (dropped_ > 64 && dropped_ * 2 > ids_.size()) tidy(holds);
        is_sorted_ = is_sorted_ && (ids_.empty() || ids_.back() < id);
        ids_.push_back(id);
    }

    /// Notes that the condition no longer holds for one of the ids.
    void drop_one() { ++dropped_; }

    [[nodiscard]] std::span<const ActorId> ascending(const auto& holds) {
        tidy(holds);
        return ids_;
    }

private:
    void tidy(const auto& holds) {
        if (dropped_ > 0) std::erase_if(ids_, [&holds](ActorId id) { return !holds(id); });
        if (!is_sorted_) {
            std::ranges::sort(ids_);
            ids_.erase(std::unique(ids_.begin(), ids_.end()), ids_.end());
        }
        dropped_ = 0;
        is_sorted_ = true;
    }

    std::vector<ActorId> ids_;
    std::size_t dropped_ = 0;
    bool is_sorted_ = true;
};

}  // namespace bitstep
