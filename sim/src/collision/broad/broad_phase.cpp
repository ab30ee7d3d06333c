// Keeps each collider filed in the right tree, under the right box.
#include "collision/broad/broad_phase.hpp"

#include <algorithm>
#include <cstdlib>

namespace bitstep::broad {
namespace {

/// A mover is still again after one to two times this many passes with no move.
constexpr std::uint32_t passes_to_settle = 16;
constexpr std::int32_t look_ahead_moves_max = 32;

/// A box in which a collider that went from `before` to `now` can go on that way for a while. It
/// reaches ahead by at most the collider's own width, which keeps its neighbours few.
Bounds loose_box(const Bounds& before, const Bounds& now) {
    std::int32_t speed = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        speed = std::max({speed, std::abs(now.low[axis] - before.low[axis]),
                          std::abs(now.high[axis] - before.high[axis])});
    }
    const std::int32_t width = now.shortest();
    if (speed > width) return now;

    const std::int32_t moves = std::min(width / speed, look_ahead_moves_max);
    const std::int32_t slack = speed + width / 64;
    Bounds loose = now;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        loose.low[axis] -= slack + moves * std::max(before.low[axis] - now.low[axis], 0);
        loose.high[axis] += slack + moves * std::max(now.high[axis] - before.high[axis], 0);
    }
    return loose;
}

}  // namespace

void BroadPhase::enter(ColliderId id, const Tag& tag, const Bounds& box) {
    if (id >= proxies_.size()) {
        proxies_.resize(id + 1);
        tags_.resize(id + 1);
        exact_.resize(id + 1);
        filed_.resize(id + 1);
    }
    tags_[id] = tag;
    exact_[id] = box;
    file(id, Kind::still, box);
}

void BroadPhase::leave(ColliderId id) {
    file(id, Kind::absent, {});
}

[[gnu::noinline]] void BroadPhase::escape(ColliderId id, const Bounds& box) {
    file(id, Kind::moving, loose_box(exact_[id], box));
}

void BroadPhase::file(ColliderId id, Kind kind, const Bounds& box) {
    Proxy& proxy = proxies_[id];
    if (proxy.kind != kind && proxy.kind != Kind::absent && tree_of(proxy.kind).holds(id)) {
        tree_of(proxy.kind).remove(id);
    }
    proxy.kind = kind;
    filed_[id] = box;
    if (!std::exchange(proxy.is_stale, true)) stale_.push_back(id);
    if (!std::exchange(proxy.is_unfiled, true)) unfiled_.push_back(id);
}

void BroadPhase::settle() {
    if (++passes_ % passes_to_settle != 0) return;
    ids_.clear();
    tree_of(Kind::moving).list(ids_);
    for (const ColliderId id : ids_) {
        if (!std::exchange(proxies_[id].has_moved, false)) file(id, Kind::still, exact_[id]);
    }
}

[[gnu::noinline]] void BroadPhase::update_trees(const FilterTable& filters) {
    const Catalog catalog{filed_, tags_, filters};
    const bool crowds_are_outdated = filters.revision() != filters_revision_;
    update_tree(Kind::still, catalog, crowds_are_outdated);
    update_tree(Kind::moving, catalog, crowds_are_outdated);
    filters_revision_ = filters.revision();
    for (const ColliderId id : unfiled_) proxies_[id].is_unfiled = false;
    unfiled_.clear();
}

void BroadPhase::update_tree(Kind kind, const Catalog& catalog, bool must_build) {
    Tree& tree = tree_of(kind);
    ids_.clear();
    for (const ColliderId id : unfiled_) {
        if (proxies_[id].kind == kind) ids_.push_back(id);
    }
    if (must_build || tree.is_worn() || ids_.size() > 8 + tree.size() / 2) {
        std::erase_if(ids_, [&tree](ColliderId id) { return tree.holds(id); });
        tree.list(ids_);
        tree.build(ids_, catalog);
    } else {
        for (const ColliderId id : ids_) tree.put(id, catalog);
    }
}

}  // namespace bitstep::broad
