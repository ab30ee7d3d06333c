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

/// A box in which a collider that has just changed from `before` can go on that way for a while.
/// It reaches ahead by at most 1.5 times the collider's own width, which keeps its neighbours few.
Bounds loose_box(const Proxy& before, const Proxy& now, Bounds box) {
    std::array<std::int32_t, 3> travel{};
    std::array<std::int32_t, 3> growth{};
    std::int32_t speed = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        travel[axis] = static_cast<std::int16_t>(now.centre[axis] - before.centre[axis]);
        growth[axis] = now.reach[axis] - before.reach[axis];
        speed = std::max(speed, std::abs(travel[axis]) + std::abs(growth[axis]));
    }
    const std::int32_t width = box.shortest();
    if (speed > width) return box;

    const std::int32_t moves = std::min((width + width / 2) / speed, look_ahead_moves_max);
    const std::int32_t slack = speed + width / 64;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        box.low[axis] -= slack + moves * std::max(growth[axis] - travel[axis], 0);
        box.high[axis] += slack + moves * std::max(growth[axis] + travel[axis], 0);
    }
    return box;
}

}  // namespace

void BroadPhase::enter(ColliderId id, const Tag& tag, const Solid& solid) {
    if (id >= members_.size()) {
        members_.resize(id + 1);
        proxies_.resize(id + 1);
        filed_.resize(id + 1);
        leeways_.resize(id + 1);
    }
    members_[id] = {solid, tag};
    const Extent extent = Extent::of(solid);
    proxies_[id].set_extent(extent);
    file(id, classify(id, solid, extent.bounds()), extent.bounds());
}

void BroadPhase::leave(ColliderId id) {
    file(id, absent, {});
}

void BroadPhase::replace(ColliderId id, const Solid& solid) {
    members_[id].solid = solid;
    follow(id);
    proxies_[id].has_turned = true;
}

void BroadPhase::move(ColliderId id, const Int3& centre) {
    members_[id].solid.centre = centre;
    follow(id);
}

[[gnu::flatten]] void BroadPhase::move(ColliderId id, const Int3& centre, const Quat& rotation) {
    turn_to(members_[id].solid, rotation);
    move(id, centre);
    proxies_[id].has_turned = true;
}

/// Brings the proxy up to date with the solid, and files it anew if it has left its box.
[[gnu::noinline, gnu::flatten]] void BroadPhase::follow(ColliderId id) {
    const Solid& solid = members_[id].solid;
    Proxy& proxy = proxies_[id];
    const Proxy before = proxy;
    const Extent extent = Extent::of(solid);
    proxy.set_extent(extent);
    proxy.has_moved_lately = true;
    if (proxy.kind == moving) {
        leeways_[id] = {extent, filed_[id]};
        if (leeways_[id].allows(extent.centre)) return;
    }

    const Bounds box = extent.bounds();
    const Kind kind = classify(id, solid, box);
    file(id, kind | moving, kind == slanted ? box : loose_box(before, proxy, box));
    if (kind != slanted) leeways_[id] = {extent, filed_[id]};
}

/// The kind that it has while still. If that is slanted, this also stores its sleeve.
Kind BroadPhase::classify(ColliderId id, const Solid& solid, const Bounds& box) {
    const std::optional<Sleeve> sleeve = sleeve_if_slanted(solid, box);
    if (!sleeve) return 0;
    if (id >= sleeves_.size()) sleeves_.resize(id + 1);
    sleeves_[id] = *sleeve;
    return slanted;
}

[[gnu::noinline]] Sleeve BroadPhase::sleeve_of(ColliderId id) const {
    return (proxies_[id].kind & slanted) != 0 ? sleeves_[id] : sleeve_around(filed_[id]);
}

[[gnu::noinline]] void BroadPhase::file(ColliderId id, Kind kind, const Bounds& box) {
    Proxy& proxy = proxies_[id];
    if (proxy.kind != kind && proxy.kind != absent && trees_[proxy.kind].holds(id)) {
        trees_[proxy.kind].remove(id);
    }
    proxy.kind = kind;
    filed_[id] = box;
    leeways_[id] = {};
    if (!std::exchange(proxy.is_stale, true)) stale_.push_back(id);
    if (!proxy.is_unfiled) unfiled_.push_back(id);
    proxy.is_unfiled = true;
    proxy.has_turned = false;
}

void BroadPhase::settle() {
    if (++passes_ % passes_to_settle != 0) return;
    ids_.clear();
    trees_[moving].list(ids_);
    trees_[moving | slanted].list(ids_);
    for (const ColliderId id : ids_) {
        Proxy& proxy = proxies_[id];
        if (std::exchange(proxy.has_moved_lately, false)) continue;
        file(id, proxy.kind & slanted, Extent::of(members_[id].solid).bounds());
    }
}

[[gnu::noinline]] void BroadPhase::update_trees(const FilterTable& filters) {
    const bool crowds_are_outdated = filters.revision() != filters_revision_;
    for (Kind kind = 0; kind < absent; ++kind) {
        const bool is_slanted = (kind & slanted) != 0;
        Catalog catalog{filed_, members_, filters};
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
        for (std::size_t i = 0; i < ids_.size(); ++i) {
            if (i + 4 < ids_.size()) tree.prefetch_holder(ids_[i + 4]);
            tree.put(ids_[i], catalog);
        }
    }
}

}  // namespace bitstep::broad
