// An eight-way tree of bounding boxes.
//
// It is built from the top down, and then edited in logarithmic time as an R-tree is: a full node
// splits and hands one half to its parent. Edits slowly spoil it, so it counts the nodes that
// searches visit, and asks to be built again once that would cost a fraction of those searches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "collision/broad/node.hpp"
#include "collision/storage.hpp"
#include "prefetch.hpp"

namespace bitstep::broad {

/// What a tree reads about its colliders, by id.
struct Catalog {
    std::span<const Bounds> bounds;
    std::span<const Member> members;
    const FilterTable& filters;
    /// Empty unless the tree is one of slanted colliders.
    std::span<const Sleeve> sleeves;

    [[nodiscard]] Crowd crowd_of(ColliderId id) const {
        const Tag& tag = members[id].tag;
        Crowd crowd{.owner = tag.actor, .notices = filters[tag.filter].notices};
        crowd.channels.set(tag.channel, true);
        return crowd;
    }
};

class Tree {
public:
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool holds(ColliderId id) const {
        return id < places_.size() && places_[id] != no_place;
    }
    /// The node that holds a collider. Nodes with near numbers mostly lie near one another.
    [[nodiscard]] NodeId holder_of(ColliderId id) const { return node_of(places_[id]); }
    /// Appends its colliders, in no fixed order.
    void list(std::vector<ColliderId>& ids) const;

    /// Replaces the content with `ids`, which must include all of it.
    void build(std::span<const ColliderId> ids, const Catalog& catalog);
    /// Adds a collider, or takes note of its new box.
    void put(ColliderId id, const Catalog& catalog);
    void remove(ColliderId id);
    /// Speeds up a `put` that follows soon.
    [[gnu::always_inline]] void prefetch_holder(ColliderId id) const {
        if (holds(id)) prefetch(nodes_[holder_of(id)]);
    }
    /// For a tree of slanted colliders, after its edits and before its next search.
    void fit_sleeves(const Catalog& catalog);

    [[nodiscard]] bool is_worn() const { return edits_ * 64 > size_ && visits_ > 48 * size_; }

    /// The colliders whose boxes overlap `box`, except perhaps those that could not pair with the
    /// seeker. The tree must not be empty, and the list holds until its next search.
    std::span<const ColliderId> search(Bounds box, Seeker seeker);

    // For other kinds of search. An empty tree has no root.
    [[nodiscard]] NodeId root() const { return root_; }
    [[nodiscard]] Bounds hull() const { return nodes_[root_].hull(); }
    [[nodiscard]] const Node& node(NodeId id) const { return nodes_[id]; }
    /// The box that a node has in its parent.
    [[nodiscard]] Bounds bounds_of(NodeId id) const {
        return nodes_[node_of(nodes_[id].parent)].bounds(lane_of(nodes_[id].parent));
    }
    [[nodiscard]] bool is_worth_entering(NodeId id, const Seeker& seeker) const {
        return nodes_[id].crowd.may_pair_with(seeker) &&
               (seeker.sleeve == nullptr || may_meet(sleeve_of(id), *seeker.sleeve));
    }
    void count_visits(std::size_t count) { visits_ += count; }

private:
    /// A collider as the builder sorts it: by the centre of its box, and by its size or slant.
    struct Item {
        std::array<std::int32_t, 4> key;
        ColliderId id;
    };
    struct Group;

    static Item item_of(const Bounds& box, std::uint32_t id);
    NodeId build_node(const Group& all, const Catalog& catalog);

    void insert(ColliderId id, const Catalog& catalog);
    void attach(NodeId parent, const Child& child, const Catalog& catalog);
    void split_and_attach(NodeId full, const Child& child, const Catalog& catalog);
    void refit(NodeId id);
    void clear(std::size_t expected_size);

    [[nodiscard]] Sleeve sleeve_of(NodeId id) const;
    void fit_sleeve(NodeId id, const Catalog& catalog);
    void outdate_sleeves(NodeId id);

    IndexPool<Node> nodes_;
    /// By node, in a tree of slanted colliders.
    std::vector<Sleeve> sleeves_;
    NodeId root_ = 0;
    /// By collider.
    std::vector<Place> places_;
    std::size_t size_ = 0;
    // Since the last build.
    std::uint64_t edits_ = 0;
    std::uint64_t visits_ = 0;

    WorkBuffer<NodeId> queue_;
    WorkBuffer<ColliderId> found_;
    WorkBuffer<Item> items_;
};

inline std::span<const ColliderId> Tree::search(const Bounds box, const Seeker seeker) {
    NodeId* const queue = queue_.room_for(nodes_.extent() + lane_count);
    ColliderId* const found = found_.room_for(size_ + lane_count);
    std::size_t queued = 0;
    std::size_t count = 0;
    // Breadth first, so that the processor can fetch one node while it tests another.
    queue[queued++] = root_;
    for (std::size_t next = 0; next < queued; ++next) {
        const Node& at = nodes_[queue[next]];
        if (!is_worth_entering(queue[next], seeker)) continue;
        const unsigned lanes = at.lanes_overlapping(box);
        const unsigned nodes = lanes & at.holds_node;
        Lanes8 ids;
        load(ids, at.ids);
        queued += pack_lanes(ids, nodes, queue + queued);
        count += pack_lanes(ids, lanes ^ nodes, found + count);
    }
    visits_ += queued;
    return {found, count};
}

}  // namespace bitstep::broad
