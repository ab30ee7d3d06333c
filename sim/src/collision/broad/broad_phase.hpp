// Finds the pairs of colliders that are worth an exact test.
//
// A collider is either still or moving, and each kind has its own tree. A still one is filed under
// its exact box. A moving one is filed under a loose box, stretched along its last move, in which
// it can go on for many ticks. The pairs whose filed boxes overlap are kept from tick to tick, so
// a pass is mostly one scan of that list. Only a stale collider, one that is new or has left its
// filed box, is searched for. A pair of two still colliders is offered once, and its result holds
// until either goes stale. A kept pair that proves to be apart gets a divider, which spares it the
// exact test for as long as that still parts the two.
//
// Slanted colliders, the long thin ones that fill little of their boxes, have two more trees, whose
// nodes have sleeves as well as boxes. They go stale with every move.
//
// All of this is a cache: it decides how fast pairs are found, never which.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "collision/broad/beam_walk.hpp"
#include "collision/broad/divider.hpp"
#include "collision/broad/proxy.hpp"
#include "collision/broad/tree.hpp"

namespace bitstep::broad {

/// Two colliders that do not ignore each other. The actor of `a` has the lower id.
struct Candidate {
    ColliderId a;
    ColliderId b;
    /// Equal for candidates that have the same two kinds of solid.
    std::uint8_t solid_kinds;
    bool blocks : 1;
    /// Both are still, so this pair will not be offered again.
    bool is_resting : 1;
    bool is_kept : 1;
    /// Void once either has turned.
    Divider divider;
};
static_assert(sizeof(Candidate) == 16);

/// Tests a batch of candidates whose boxes may touch. It returns false to give up the pass.
using NarrowPhase = std::function<bool(std::span<Candidate* const>)>;

class BroadPhase {
public:
    /// Adds a collider that is not here.
    void enter(ColliderId id, const Tag& tag, const Solid& solid);
    void leave(ColliderId id);
    void move(ColliderId id, const Solid& solid) {
        follow(id, solid);
        proxies_[id].has_turned = true;
    }
    /// A move that changed nothing but the centre.
    void shift(ColliderId id, const Solid& solid) {
        Proxy& proxy = proxies_[id];
        const Int3 centre = Extent::centre_of(solid);
        if (!leeways_[id].allows(centre)) return follow(id, solid);
        proxy.set_centre(centre);
        proxy.has_moved_lately = true;
    }

    [[nodiscard]] const Tag& tag(ColliderId id) const { return tags_[id]; }
    /// Whether the pairs that were found for it no longer hold.
    [[nodiscard]] bool is_stale(ColliderId id) const { return proxies_[id].is_stale; }
    [[nodiscard]] bool can_use_divider(const Candidate& pair) const {
        return pair.is_kept && !proxies_[pair.a].has_turned && !proxies_[pair.b].has_turned;
    }

    /// Once a pass, first: colliders that have not moved for a while become still, and stale.
    void settle(std::span<const Solid> solids);
    /// Brings the trees up to date, as everything below needs.
    void refresh(const FilterTable& filters) {
        const bool is_worn = std::any_of(trees_.begin(), trees_.end(),
                                         [](const Tree& tree) { return tree.is_worn(); });
        if (is_worn || !unfiled_.empty() || filters.revision() != filters_revision_) {
            update_trees(filters);
        }
    }

    /// Offers each candidate once, in no fixed order. It returns false if `narrow` does.
    [[nodiscard]] bool offer_candidates(const FilterTable& filters, const NarrowPhase& narrow);

    /// Visits at least the colliders that the solid meets and that could pair with the filter.
    template <class Visit>
    void search(const Solid& solid, const ChannelFilter& filter, const Visit& visit) {
        const Extent extent = Extent::of(solid);
        const Bounds box = extent.bounds();
        Proxy probe;
        probe.set_extent(extent);
        const std::optional<Sleeve> own = sleeve_if_slanted(solid, box);
        const auto sleeve = [&](const Tree& /*tree*/) { return own ? *own : sleeve_around(box); };
        for_each_tree({filter}, own.has_value(), sleeve, [&](Tree& tree, const Seeker& seeker) {
            for (const ColliderId id : tree.search(box, seeker)) {
                if (may_touch(probe, proxies_[id])) visit(id);
            }
        });
    }

    /// The same for a beam, which `visit` may shorten.
    template <class Visit>
    void search(const Beam& beam, const ChannelFilter& filter, const Visit& visit) {
        const auto sleeve = [&beam](const Tree& tree) { return sleeve_through(beam, tree.hull()); };
        for_each_tree({filter}, false, sleeve, [&](Tree& tree, const Seeker& seeker) {
            BeamWalk(tree, beam, seeker, waypoints_, visit).run();
        });
    }

private:
    void follow(ColliderId id, const Solid& solid);
    Kind classify(ColliderId id, const Solid& solid, const Bounds& box);
    void file(ColliderId id, Kind kind, const Bounds& box);
    void update_trees(const FilterTable& filters);
    void update_tree(Kind kind, const Catalog& catalog, bool must_build);

    bool offer_kept(const NarrowPhase& narrow);
    std::span<Candidate* const> sift_kept(std::size_t first, std::size_t count);
    bool offer_new(const FilterTable& filters, const NarrowPhase& narrow);
    bool offer_fresh(const NarrowPhase& narrow);
    bool offer(std::span<Candidate* const> batch, const NarrowPhase& narrow);
    void find_neighbours(ColliderId id, const FilterTable& filters, bool keep);
    [[nodiscard]] Sleeve sleeve_of(ColliderId id) const;

    /// Calls `visit` with each tree that is not empty, and with the seeker for it. That has the
    /// sleeve that `make_sleeve(tree)` returns if the seeker or the tree is slanted.
    template <class MakeSleeve, class Visit>
    void for_each_tree(Seeker seeker, bool is_slanted, const MakeSleeve& make_sleeve,
                       const Visit& visit) {
        for (Kind kind = 0; kind < absent; ++kind) {
            Tree& tree = trees_[kind];
            if (tree.size() == 0) continue;
            std::optional<Sleeve> sleeve;
            if (is_slanted || (kind & slanted) != 0) sleeve = make_sleeve(tree);
            seeker.sleeve = sleeve ? &*sleeve : nullptr;
            visit(tree, seeker);
        }
    }

    // By collider.
    std::vector<Proxy> proxies_;
    std::vector<Tag> tags_;
    std::vector<Bounds> filed_;
    /// Within the filed box for a compact mover, and nowhere for any other.
    std::vector<Leeway> leeways_;
    /// Only for the slanted.
    std::vector<Sleeve> sleeves_;

    std::array<Tree, absent> trees_;
    /// The colliders that their tree does not yet hold under their filed box.
    std::vector<ColliderId> unfiled_;
    std::uint64_t filters_revision_ = 0;

    std::vector<ColliderId> stale_;
    /// Every candidate whose filed boxes overlap, unless both are still or either is stale.
    std::vector<Candidate> kept_;
    std::uint32_t passes_ = 0;

    WorkBuffer<ColliderId> ids_;
    /// New candidates that wait for their test.
    WorkBuffer<Candidate> fresh_;
    WorkBuffer<Candidate*> batch_;
    WorkBuffer<Candidate*> grouped_;
    WorkBuffer<Candidate*> dropped_;
    Waypoints waypoints_;
};

}  // namespace bitstep::broad
