// Keeps each collider filed in the right tree, under the right box.
#include "collision/broad/broad_phase.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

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

void BroadPhase::enter(ColliderId id, const Tag& tag, const Solid& solid) {
    if (id >= proxies_.size()) {
        proxies_.resize(id + 1);
        tags_.resize(id + 1);
        exact_.resize(id + 1);
        filed_.resize(id + 1);
    }
    tags_[id] = tag;
    exact_[id] = bounds_of(solid);
    file(id, classify(id, solid, exact_[id]), exact_[id]);
}

void BroadPhase::leave(ColliderId id) {
    file(id, absent, {});
}

[[gnu::noinline]] void BroadPhase::escape(ColliderId id, const Solid& solid) {
    const Bounds box = bounds_of(solid);
    const Kind kind = classify(id, solid, box);
    file(id, kind | moving, kind == slanted ? box : loose_box(exact_[id], box));
}

/// The kind that it has while still. If that is slanted, this also stores its sleeve.
BroadPhase::Kind BroadPhase::classify(ColliderId id, const Solid& solid, const Bounds& box) {
    const std::optional<Sleeve> sleeve = sleeve_if_slanted(solid, box);
    if (!sleeve) return 0;
    if (id >= sleeves_.size()) sleeves_.resize(id + 1);
    sleeves_[id] = *sleeve;
    return slanted;
}

[[gnu::noinline]] Sleeve BroadPhase::sleeve_of(ColliderId id) const {
    return (proxies_[id].kind & slanted) != 0 ? sleeves_[id] : sleeve_around(filed_[id]);
}

void BroadPhase::file(ColliderId id, Kind kind, const Bounds& box) {
    Proxy& proxy = proxies_[id];
    if (proxy.kind != kind && proxy.kind != absent && trees_[proxy.kind].holds(id)) {
        trees_[proxy.kind].remove(id);
    }
    proxy.kind = kind;
    filed_[id] = box;
    if (!std::exchange(proxy.is_stale, true)) stale_.push_back(id);
    if (!std::exchange(proxy.is_unfiled, true)) unfiled_.push_back(id);
}

void BroadPhase::settle() {
    if (++passes_ % passes_to_settle != 0) return;
    ids_.clear();
    trees_[moving].list(ids_);
    trees_[moving | slanted].list(ids_);
    for (const ColliderId id : ids_) {
        Proxy& proxy = proxies_[id];
        if (!std::exchange(proxy.has_moved, false)) file(id, proxy.kind & slanted, exact_[id]);
    }
}

[[gnu::noinline]] void BroadPhase::update_trees(const FilterTable& filters) {
    const bool crowds_are_outdated = filters.revision() != filters_revision_;
    for (Kind kind = 0; kind < absent; ++kind) {
        const bool is_slanted = (kind & slanted) != 0;
        Catalog catalog{filed_, tags_, filters};
        if (is_slanted) catalog.sleeves = sleeves_;
        update_tree(kind, catalog, crowds_are_outdated);
        if (is_slanted) trees_[kind].fit_sleeves(catalog);
    }
    filters_revision_ = filters.revision();
    for (const ColliderId id : unfiled_) proxies_[id].is_unfiled = false;
    unfiled_.clear();
}

void BroadPhase::update_tree(Kind kind, const Catalog& catalog, bool must_build) {
    Tree& tree = trees_[kind];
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
