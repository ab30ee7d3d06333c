#include "collision/broad_phase/broad_phase.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "bitstep/result.hpp"
#include "collision/geometry/narrow_phase.hpp"
#include "cpu.hpp"
#include "prefetch.hpp"

namespace bitstep::broad {
namespace {

/// A dynamic proxy becomes static after one to two times this many passes without a move.
constexpr std::uint32_t passes_to_static = 16;
constexpr std::int32_t look_ahead_moves_max = 32;

/// Extends `box` along the collider's last move, so that the collider can keep going for several
/// ticks. The extension is at most 1.5 times the collider's width, which limits the candidate
/// pairs.
Aabb fattened(const Proxy& before, const Proxy& now, Aabb box) {
    std::array<std::int32_t, 3> travel{};
    std::array<std::int32_t, 3> growth{};
    std::int32_t speed = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        travel[axis] = static_cast<std::int16_t>(now.centre[axis] - before.centre[axis]);
        growth[axis] = now.half_size[axis] - before.half_size[axis];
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

void BroadPhase::add_proxy(ColliderId id, const ColliderTag& tag, const Convex& convex) {
    BITSTEP_ASSERT(!has_proxy(id));
    if (id >= colliders_.size()) {
        colliders_.resize(id + 1);
        proxies_.resize(id + 1);
        fat_aabbs_.resize(id + 1);
        centre_ranges_.resize(id + 1);
    }
    colliders_[id] = {convex, tag};
    const CentredAabb tight = CentredAabb::of(convex);
    proxies_[id].set_aabb(tight);
    set_fat_aabb(id, classify(id, convex, tight.aabb()), tight.aabb());
}

void BroadPhase::remove_proxy(ColliderId id) {
    BITSTEP_ASSERT(has_proxy(id));
    set_fat_aabb(id, absent, {});
}

void BroadPhase::replace(ColliderId id, const Convex& convex) {
    colliders_[id].convex = convex;
    update_proxy(id);
    proxies_[id].has_rotated = true;
}

void BroadPhase::move(ColliderId id, const Int3& centre) {
    colliders_[id].convex.centre = centre;
    update_proxy(id);
}

[[gnu::flatten]] void BroadPhase::move(ColliderId id, const Int3& centre, const Quat& rotation) {
    rotate_to(colliders_[id].convex, rotation);
    move(id, centre);
    proxies_[id].has_rotated = true;
}

/// Updates the proxy from its shape. A collider that has left its fat AABB gets a new one.
[[gnu::noinline, gnu::flatten]] void BroadPhase::update_proxy(ColliderId id) {
    const Convex& convex = colliders_[id].convex;
    Proxy& proxy = proxies_[id];
    BITSTEP_ASSERT(proxy.type != absent);
    const Proxy before = proxy;
    const CentredAabb tight = CentredAabb::of(convex);
    proxy.set_aabb(tight);
    proxy.has_moved_lately = true;
    if (proxy.type == dynamic) {
        centre_ranges_[id] = {tight, fat_aabbs_[id]};
        if (centre_ranges_[id].contains(tight.centre)) return;
    }

    const Aabb box = tight.aabb();
    const ProxyType type = classify(id, convex, box);
    set_fat_aabb(id, type | dynamic, type == slanted ? box : fattened(before, proxy, box));
    if (type != slanted) centre_ranges_[id] = {tight, fat_aabbs_[id]};
}

/// Returns the collider's proxy type without the `dynamic` bit. For a slanted collider, it also
/// stores the bounding capsule.
ProxyType BroadPhase::classify(ColliderId id, const Convex& convex, const Aabb& box) {
    const std::optional<BoundingCapsule> capsule = capsule_if_slanted(convex, box);
    if (!capsule) return 0;
    if (id >= capsules_.size()) capsules_.resize(id + 1);
    capsules_[id] = *capsule;
    return slanted;
}

[[gnu::noinline]] BoundingCapsule BroadPhase::capsule_of(ColliderId id) const {
    return (proxies_[id].type & slanted) != 0 ? capsules_[id] : capsule_around(fat_aabbs_[id]);
}

[[gnu::noinline]] void BroadPhase::set_fat_aabb(ColliderId id, ProxyType type, const Aabb& box) {
    Proxy& proxy = proxies_[id];
    if (proxy.type != type && proxy.type != absent && bvhs_[proxy.type].contains(id)) {
        bvhs_[proxy.type].remove(id);
    }
    proxy.type = type;
    fat_aabbs_[id] = box;
    centre_ranges_[id] = {};
    if (!std::exchange(proxy.is_dirty, true)) dirty_.push_back(id);
    if (!proxy.needs_bvh_update) bvh_updates_.push_back(id);
    proxy.needs_bvh_update = true;
    proxy.has_rotated = false;
}

void BroadPhase::make_idle_proxies_static() {
    if (++passes_ % passes_to_static != 0) return;
    ids_.clear();
    bvhs_[dynamic].list(ids_);
    bvhs_[dynamic | slanted].list(ids_);
    for (const ColliderId id : ids_) {
        Proxy& proxy = proxies_[id];
        if (std::exchange(proxy.has_moved_lately, false)) continue;
        set_fat_aabb(id, proxy.type & slanted, CentredAabb::of(colliders_[id].convex).aabb());
    }
}

[[gnu::noinline]] void BroadPhase::update_bvhs(const FilterTable& filters) {
    const bool filters_changed = filters.revision() != filters_revision_;
    for (ProxyType type = 0; type < absent; ++type) {
        const bool is_slanted = (type & slanted) != 0;
        BvhInput input{fat_aabbs_, colliders_, filters};
        if (is_slanted) input.capsules = capsules_;
        update_bvh(type, input, filters_changed);
        if (is_slanted) bvhs_[type].refit_capsules(input);
    }
    filters_revision_ = filters.revision();
    for (const ColliderId id : bvh_updates_) proxies_[id].needs_bvh_update = false;
    bvh_updates_.clear();
}

void BroadPhase::update_bvh(ProxyType type, const BvhInput& input, bool must_build) {
    Bvh& bvh = bvhs_[type];
    ids_.clear();
    for (const ColliderId id : bvh_updates_) {
        if (proxies_[id].type == type) ids_.push_back(id);
    }
    if (must_build || bvh.needs_rebuild() || ids_.size() > 8 + bvh.size() / 2) {
        std::erase_if(ids_, [&bvh](ColliderId id) { return bvh.contains(id); });
        bvh.list(ids_);
        bvh.build(ids_, input);
    } else {
        for (std::size_t i = 0; i < ids_.size(); ++i) {
            if (i + 4 < ids_.size()) bvh.prefetch_leaf_node(ids_[i + 4]);
            bvh.insert_or_update(ids_[i], input);
        }
    }
}

// Pair finding. Candidate pairs go to the narrow phase in small batches, so that memory stays
// bounded and a pass with too many pairs stops early.

namespace {

constexpr std::size_t batch_size = 4096;
/// The pair cache's capacity per collider. When the cache is full, colliders stay dirty and are
/// searched for in every pass.
constexpr std::size_t cached_per_collider_max = 32;
constexpr NodeId nodes_per_partition = 256;

}  // namespace

bool BroadPhase::for_each_candidate_batch(const FilterTable& filters, const NarrowPhase& narrow) {
    BITSTEP_ASSERT(bvh_updates_.empty());
    partition_dirty();
    left_dirty_.clear();
    for (Partition& partition : partitions_) {
        if (!test_cached_pairs(partition, narrow) || !find_new_pairs(partition, filters, narrow))
            return false;
    }
    for (const ColliderId id : dirty_) proxies_[id].is_dirty = false;
    dirty_.assign(left_dirty_.begin(), left_dirty_.end());
    for (const ColliderId id : dirty_) proxies_[id].is_dirty = true;
    return true;
}

/// A dynamic proxy that is not slanted gets its partition from its BVH node. All other proxies go
/// to the first partition.
void BroadPhase::partition_dirty() {
    for (Partition& partition : partitions_) partition.dirty.clear();
    for (const ColliderId id : dirty_) {
        const ProxyType type = proxies_[id].type;
        if (type == absent) continue;
        const std::size_t at =
            type == dynamic ? bvhs_[type].leaf_node_of(id) / nodes_per_partition : 0;
        if (at >= partitions_.size()) partitions_.resize(at + 1);
        partitions_[at].dirty.push_back(id);
    }
}

bool BroadPhase::test_cached_pairs(Partition& partition, const NarrowPhase& narrow) {
    std::vector<CandidatePair>& cached = partition.cached;
    // Iterates backward, so that a pair that is swapped into a gap has already been tested.
    for (std::size_t left = cached.size(); left > 0;) {
        const std::size_t count = std::min(left, batch_size);
        left -= count;
        const auto [survivors, outdated] = culler_.cull({&cached[left], count}, proxies_, false);
        if (!narrow(survivors)) return false;
        std::for_each(outdated.rbegin(), outdated.rend(), [&cached](CandidatePair* gap) {
            *gap = cached.back();
            cached.pop_back();
        });
        BITSTEP_ASSERT(cached_count_ >= outdated.size());
        cached_count_ -= outdated.size();
    }
    // Otherwise a dense group that moves around would leave a large allocation in every partition.
    if (cached.capacity() > 8 * (cached.size() + batch_size)) cached.shrink_to_fit();
    return true;
}

bool BroadPhase::find_new_pairs(Partition& partition, const FilterTable& filters,
                                const NarrowPhase& narrow) {
    const std::size_t cached_max = batch_size + cached_per_collider_max * proxies_.size();
    for (const ColliderId id : partition.dirty) {
        prefetch(colliders_[id].tag);
        prefetch(fat_aabbs_[id]);
    }
    for (const ColliderId id : partition.dirty) {
        const bool cache = cached_count_ < cached_max;
        if (!cache) left_dirty_.push_back(id);
        run_kernel([&] { find_neighbours(id, filters, cache); });
        if (new_pairs_.size() >= batch_size && !test_new_pairs(partition, narrow)) return false;
    }
    partition.dirty.clear();  // Avoids copying the list with the world.
    return new_pairs_.empty() || test_new_pairs(partition, narrow);
}

/// New pairs enter the cache after the narrow phase, so that they keep the separating axes that it
/// finds.
bool BroadPhase::test_new_pairs(Partition& partition, const NarrowPhase& narrow) {
    const bool going = narrow(culler_.cull(new_pairs_, proxies_, true).survivors);
    std::erase_if(new_pairs_, [](const CandidatePair& pair) { return !pair.is_cached; });
    partition.cached.insert(partition.cached.end(), new_pairs_.begin(), new_pairs_.end());
    cached_count_ += new_pairs_.size();
    new_pairs_.clear();
    return going;
}

void BroadPhase::find_neighbours(ColliderId id, const FilterTable& filters, bool cache) {
    const ColliderTag& tag = colliders_[id].tag;
    const auto capsule = [this, id](const Bvh& /*bvh*/) { return capsule_of(id); };
    for_each_bvh({filters[tag.filter], tag.actor}, (proxies_[id].type & slanted) != 0, capsule,
                 [&](Bvh& bvh, const Searcher& searcher) {
                     add_new_pairs(id, bvh.search(fat_aabbs_[id], searcher), searcher, filters,
                                   cache);
                 });
}

/// Makes a candidate pair of collider `id` and each collider in `found` that it can pair with.
void BroadPhase::add_new_pairs(ColliderId id, std::span<const ColliderId> found,
                               const Searcher& searcher, const FilterTable& filters, bool cache) {
    for (const ColliderId other : found) {
        prefetch(colliders_[other].tag);
        prefetch(proxies_[other]);
    }
    const ColliderTag tag = colliders_[id].tag;
    const ConvexKind convex_kind = colliders_[id].convex.kind;
    const ProxyType type = proxies_[id].type;
    for (const ColliderId other : found) {
        // Two dirty colliders find each other, so only the lower id adds the pair.
        if (proxies_[other].is_dirty && other <= id) continue;
        const ColliderData& collider = colliders_[other];
        const Response response = std::max(searcher.filter.response_to(collider.tag.channel),
                                           filters[collider.tag.filter].response_to(tag.channel));
        if (response == Response::ignore || collider.tag.actor == tag.actor) continue;
        if (searcher.capsule != nullptr && !may_overlap(*searcher.capsule, capsule_of(other)))
            continue;

        // Branchless, because the order of the actors is unpredictable.
        const std::array<ColliderId, 2> both{id, other};
        const std::size_t first = tag.actor < collider.tag.actor ? 0 : 1;
        const bool is_static = ((type | proxies_[other].type) & dynamic) == 0;
        // Written in place: copying a temporary would stall on store forwarding.
        CandidatePair& pair = new_pairs_.emplace_back();
        pair.a = both[first];
        pair.b = both[1 - first];
        pair.kind_pair = kind_pair_index(convex_kind, collider.convex.kind);
        pair.blocks = response == Response::block;
        pair.is_static = is_static;
        pair.is_cached = cache && !is_static;
    }
}

void BroadPhase::validate(const FilterTable& filters) const {
    for (const Bvh& bvh : bvhs_) bvh.validate({fat_aabbs_, colliders_, filters});
    for (ColliderId id = 0; id < proxies_.size(); ++id) validate_proxy(id);
    BITSTEP_ASSERT(std::ranges::count(proxies_, true, &Proxy::is_dirty) == std::ssize(dirty_));
    for (const ColliderId id : dirty_) BITSTEP_ASSERT(is_dirty(id));
    validate_pair_cache(filters);
}

void BroadPhase::validate_proxy(ColliderId id) const {
    const Proxy& proxy = proxies_[id];
    for (ProxyType type = 0; type < absent; ++type) {
        BITSTEP_ASSERT(bvhs_[type].contains(id) == (type == proxy.type));
    }
    if (proxy.type == absent) return;
    const CentredAabb tight = CentredAabb::of(colliders_[id].convex);
    Proxy expected;
    expected.set_aabb(tight);
    BITSTEP_ASSERT(proxy.centre == expected.centre && proxy.half_size == expected.half_size);
    BITSTEP_ASSERT(fat_aabbs_[id].contains(tight.aabb()));
}

void BroadPhase::validate_pair_cache(const FilterTable& filters) const {
    std::vector<std::uint64_t> keys;
    const auto key_of = [](std::uint64_t a, std::uint64_t b) { return a << 32 | b; };
    std::size_t count = 0;
    for (const Partition& partition : partitions_) {
        count += partition.cached.size();
        for (const CandidatePair& pair : partition.cached) {
            if (is_dirty(pair.a) || is_dirty(pair.b)) continue;
            keys.push_back(key_of(pair.a, pair.b));
            BITSTEP_ASSERT(fat_aabbs_[pair.a].overlaps(fat_aabbs_[pair.b]));
            const bool is_culled = can_cache_axis(pair) &&
                                   pair.cached_axis.separates(proxies_[pair.a], proxies_[pair.b]);
            BITSTEP_ASSERT(!is_culled ||
                           !penetrates(colliders_[pair.a].convex, colliders_[pair.b].convex));
        }
    }
    BITSTEP_ASSERT(count == cached_count_);
    std::ranges::sort(keys);
    BITSTEP_ASSERT(std::ranges::adjacent_find(keys) == keys.end());
    for (ColliderId a = 0; a < proxies_.size(); ++a) {
        for (ColliderId b = 0; b < proxies_.size(); ++b) {
            BITSTEP_ASSERT(!must_be_cached(a, b, filters) ||
                           std::ranges::binary_search(keys, key_of(a, b)));
        }
    }
}

/// False for a pair with a slanted collider, which its bounding capsule may have excluded.
bool BroadPhase::must_be_cached(ColliderId a, ColliderId b, const FilterTable& filters) const {
    if ((proxies_[a].type | proxies_[b].type) != dynamic || is_dirty(a) || is_dirty(b))
        return false;
    const ColliderTag& first = colliders_[a].tag;
    const ColliderTag& second = colliders_[b].tag;
    return first.actor < second.actor && fat_aabbs_[a].overlaps(fat_aabbs_[b]) &&
           (filters[first.filter].responds_to.has(second.channel) ||
            filters[second.filter].responds_to.has(first.channel));
}

}  // namespace bitstep::broad
