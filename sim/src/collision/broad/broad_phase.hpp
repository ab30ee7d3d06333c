// Finds the pairs of colliders that are worth an exact test.
//
// A collider is either still or moving, and each kind has its own tree. A still one is filed under
// its exact box. A moving one is filed under a loose box, stretched along its last move, in which
// it can go on for many ticks. The pairs whose filed boxes overlap are kept from tick to tick, so
// a pass is mostly one scan of that list. Only a stale collider, one that is new or has left its
// filed box, is searched for. A pair of two still colliders is offered once, and its result holds
// until either goes stale.
//
// All of this is a cache: it decides how fast pairs are found, never which.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "collision/broad/beam_walk.hpp"
#include "collision/broad/tree.hpp"

namespace bitstep::broad {

/// Two colliders that do not ignore each other. The actor of `a` has the lower id.
struct Candidate {
    ColliderId a : 31;
    std::uint32_t blocking : 1;
    ColliderId b : 31;
    /// Both are still, so this pair will not be offered again.
    std::uint32_t resting : 1;

    static Candidate of(ColliderId first, ColliderId second, Response response, bool at_rest) {
        return {first & INT32_MAX, response == Response::block, second & INT32_MAX, at_rest};
    }
};

/// Tests a batch of candidates whose exact boxes overlap. It returns false to give up the pass.
using NarrowPhase = std::function<bool(std::span<const Candidate>)>;

class BroadPhase {
public:
    /// Adds a collider that is not here.
    void enter(ColliderId id, const Tag& tag, const Bounds& box);
    void leave(ColliderId id);
    /// Its solid has changed, even if its box has not.
    void move(ColliderId id, const Bounds& box) {
        if (proxies_[id].kind != Kind::moving || !contains(filed_[id], box)) escape(id, box);
        proxies_[id].has_moved = true;
        exact_[id] = box;
    }

    [[nodiscard]] const Tag& tag(ColliderId id) const { return tags_[id]; }
    /// Whether the pairs that were found for it no longer hold.
    [[nodiscard]] bool is_stale(ColliderId id) const { return proxies_[id].is_stale; }

    /// Once a pass, first: colliders that have not moved for a while become still, and stale.
    void settle();
    /// Brings the trees up to date, as everything below needs.
    void refresh(const FilterTable& filters) {
        if (!unfiled_.empty() || trees_[0].is_worn() || trees_[1].is_worn() ||
            filters.revision() != filters_revision_) {
            update_trees(filters);
        }
    }

    /// Offers each candidate once, in no fixed order. It returns false if `narrow` does.
    [[nodiscard]] bool offer_candidates(const FilterTable& filters, const NarrowPhase& narrow);

    /// Visits at least the colliders that meet `box` and could pair with the seeker.
    template <class Visit>
    void search(const Bounds& box, const Seeker& seeker, const Visit& visit) {
        for (Tree& tree : trees_) {
            tree.search(box, seeker, [&](ColliderId id) {
                if (overlap(box, exact_[id])) visit(id);
            });
        }
    }

    /// The same for a beam, which `visit` may shorten.
    template <class Visit>
    void search(const Beam& beam, const Seeker& seeker, const Visit& visit) {
        for (Tree& tree : trees_) BeamWalk(tree, beam, seeker, waypoints_, visit).run();
    }

private:
    /// The first two index `trees_`.
    enum class Kind : std::uint8_t { still, moving, absent };

    struct Proxy {
        Kind kind = Kind::absent;
        /// In `stale_`.
        bool is_stale = false;
        /// In `unfiled_`.
        bool is_unfiled = false;
        /// Since `settle` last looked.
        bool has_moved = false;
    };

    Tree& tree_of(Kind kind) { return trees_[static_cast<std::size_t>(kind)]; }
    void escape(ColliderId id, const Bounds& box);
    void file(ColliderId id, Kind kind, const Bounds& box);
    void update_trees(const FilterTable& filters);
    void update_tree(Kind kind, const Catalog& catalog, bool must_build);

    bool offer_kept(const NarrowPhase& narrow);
    bool offer_new(const FilterTable& filters, const NarrowPhase& narrow);
    void find_neighbours(ColliderId id, const FilterTable& filters, bool keep);

    // By collider.
    std::vector<Proxy> proxies_;
    std::vector<Tag> tags_;
    std::vector<Bounds> exact_;
    std::vector<Bounds> filed_;

    std::array<Tree, 2> trees_;
    /// The colliders that their tree does not yet hold under their filed box.
    std::vector<ColliderId> unfiled_;
    std::uint64_t filters_revision_ = 0;

    std::vector<ColliderId> stale_;
    /// Every candidate whose filed boxes overlap, unless both are still or either is stale.
    std::vector<Candidate> kept_;
    std::uint32_t passes_ = 0;

    WorkBuffer<ColliderId> ids_;
    WorkBuffer<Candidate> batch_;
    WorkBuffer<Waypoint> waypoints_;
};

}  // namespace bitstep::broad
