// Holds the colliders that take part, and finds the pairs that are worth an exact test.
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
// The trees and lists are a cache: they decide how fast pairs are found, never which.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "collision/broad/beam_walk.hpp"
#include "collision/broad/proxy.hpp"
#include "collision/broad/sieve.hpp"
#include "collision/broad/tree.hpp"
#include "prefetch.hpp"

namespace bitstep::broad {

/// Tests a batch of candidates whose boxes may touch. It returns false to give up the pass.
using NarrowPhase = std::function<bool(std::span<Candidate* const>)>;

class BroadPhase {
public:
    /// Adds a collider that is not here.
    void enter(ColliderId id, const Tag& tag, const Solid& solid);
    void leave(ColliderId id);
    void replace(ColliderId id, const Solid& solid);
    void move(ColliderId id, const Int3& centre);
    void move(ColliderId id, const Int3& centre, const Quat& rotation);
    /// Starts to load all that a `move` touches.
    [[gnu::always_inline]] void prefetch_collider(ColliderId id) const {
        prefetch(members_[id]);
        prefetch(proxies_[id]);
        prefetch(filed_[id]);
        prefetch(leeways_[id]);
    }
    /// A quick `move` that works only within the filed box and `position_max`, and says whether it
    /// did.
    [[nodiscard]] bool glide(ColliderId id, const Int3& centre) {
        const Int3 steps = Extent::in_steps(centre);
        if (!leeways_[id].allows(steps)) return false;
        members_[id].solid.centre = centre;
        prefetch_ahead(members_[id].solid.centre);
        Proxy& proxy = proxies_[id];
        proxy.set_centre(steps);
        proxy.has_moved_lately = true;
        return true;
    }

    /// By id. Those that have left hold what they last had.
    [[nodiscard]] const Member* members() const { return members_.data(); }
    /// Whether the pairs that were found for it no longer hold.
    [[nodiscard]] bool is_stale(ColliderId id) const { return proxies_[id].is_stale; }
    [[nodiscard]] bool can_use_divider(const Candidate& pair) const {
        return pair.is_kept && !proxies_[pair.a].has_turned && !proxies_[pair.b].has_turned;
    }

    /// Once a pass, first: colliders that have not moved for a while become still, and stale.
    void settle();
    /// Brings the trees up to date, as everything below needs.
    void refresh(const FilterTable& filters) {
        bool is_due = !unfiled_.empty() || filters.revision() != filters_revision_;
        for (const Tree& tree : trees_) is_due = is_due || tree.is_worn();
        if (is_due) update_trees(filters);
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
                if (may_touch(probe, proxies_[id])) visit(members_[id]);
            }
        });
    }

    /// The same for a beam, which `visit` may shorten.
    template <class Visit>
    void search(const Beam& beam, const ChannelFilter& filter, const Visit& visit) {
        const auto sleeve = [&beam](const Tree& tree) { return sleeve_through(beam, tree.hull()); };
        for_each_tree({filter}, false, sleeve, [&](Tree& tree, const Seeker& seeker) {
            BeamWalk(tree, members_, beam, seeker, waypoints_, visit).run();
        });
    }

private:
    /// A part of the world that is small enough for the processor's cache. A pass finishes one
    /// before it starts the next. Any candidate or collider is right in any district.
    struct District {
        std::vector<Candidate> kept;
        /// Its share of `stale_` in this pass.
        std::vector<ColliderId> stale;
    };

    void follow(ColliderId id);
    Kind classify(ColliderId id, const Solid& solid, const Bounds& box);
    void file(ColliderId id, Kind kind, const Bounds& box);
    void update_trees(const FilterTable& filters);
    void update_tree(Kind kind, const Catalog& catalog, bool must_build);

    void share_out_stale();
    bool offer_kept(District& district, const NarrowPhase& narrow);
    bool offer_new(District& district, const FilterTable& filters, const NarrowPhase& narrow);
    bool offer_fresh(District& district, const NarrowPhase& narrow);
    void find_neighbours(ColliderId id, const FilterTable& filters, bool keep);
    void add_fresh(ColliderId id, std::span<const ColliderId> found, const Seeker& seeker,
                   const FilterTable& filters, bool keep);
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
    std::vector<Member> members_;
    std::vector<Proxy> proxies_;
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
    /// They keep every candidate whose filed boxes overlap, unless both are still or one is stale.
    std::vector<District> districts_;
    std::size_t kept_count_ = 0;
    std::uint32_t passes_ = 0;

    WorkBuffer<ColliderId> ids_;
    /// New candidates that wait for their test.
    WorkBuffer<Candidate> fresh_;
    /// The stale colliders whose candidates there was no room to keep.
    WorkBuffer<ColliderId> left_stale_;
    Sieve sieve_;
    Waypoints waypoints_;
};

}  // namespace bitstep::broad
