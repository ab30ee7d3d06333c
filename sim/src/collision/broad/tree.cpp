// Edits to a tree.
#include "collision/broad/tree.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "cpu.hpp"

namespace bitstep::broad {
namespace {

constexpr std::uint8_t all_lanes = 0xff;

bool is_same(const Bounds& a, const Bounds& b) {
    const auto difference = [&](std::size_t axis) {
        return (a.low[axis] ^ b.low[axis]) | (a.high[axis] ^ b.high[axis]);
    };
    return (difference(0) | difference(1) | difference(2)) == 0;
}

Bounds united(const Bounds& a, const Bounds& b) {
    Bounds both;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        both.low[axis] = std::min(a.low[axis], b.low[axis]);
        both.high[axis] = std::max(a.high[axis], b.high[axis]);
    }
    return both;
}

/// The lane whose box would grow least to hold `box`, with a bias toward small ones.
unsigned nearest_lane(const Node& node, const Bounds& box) {
    Lanes8 cost{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Lanes8 below = node.sides[0][axis] - box.low[axis];
        const Lanes8 above = box.high[axis] - node.sides[1][axis];
        const Lanes8 growth = ((below & ~(below >> 31)) >> 3) + ((above & ~(above >> 31)) >> 3);
        cost += growth + ((node.sides[1][axis] - node.sides[0][axis]) >> 7);
    }
    auto best = static_cast<unsigned>(std::countr_zero(node.used));
    for_each_bit(node.used, [&](unsigned lane) { best = cost[lane] < cost[best] ? lane : best; });
    return best;
}

}  // namespace

void Tree::list(std::vector<ColliderId>& ids) const {
    for (NodeId id = 0; id < nodes_.extent(); ++id) {
        const Node& at = nodes_[id];
        for_each_bit(at.used & ~at.holds_node, [&](unsigned lane) { ids.push_back(at.ids[lane]); });
    }
}

void Tree::put(ColliderId id, const Catalog& catalog) {
    if (holds(id)) {
        const Place place = places_[id];
        Node& holder = nodes_[node_of(place)];
        if ((holder.lanes_overlapping(catalog.bounds[id]) >> lane_of(place) & 1) != 0) {
            ++edits_;
            holder.set_bounds(lane_of(place), catalog.bounds[id]);
            refit(node_of(place));
            return;
        }
        remove(id);
    }
    insert(id, catalog);
}

void Tree::insert(ColliderId id, const Catalog& catalog) {
    if (id >= places_.size()) places_.resize(catalog.members.size(), no_place);
    if (size_ == 0) root_ = nodes_.add();
    const Bounds& box = catalog.bounds[id];
    const Crowd crowd = catalog.crowd_of(id);
    NodeId target = root_;
    while (nodes_[target].holds_node != 0) {
        Node& at = nodes_[target];
        const unsigned lane = nearest_lane(at, box);
        const Bounds below = at.bounds(lane);
        // A large box stays high up, where it swells fewer nodes.
        if (!at.is_node(lane) || box.longest() > below.longest()) break;
        at.crowd.add(crowd);
        at.set_bounds(lane, united(below, box));
        target = at.ids[lane];
    }
    attach(target, {box, id}, catalog);
    ++size_;
    ++edits_;
}

/// The boxes and crowds above `parent` must already cover the child.
void Tree::attach(NodeId parent, const Child& child, const Catalog& catalog) {
    Node& at = nodes_[parent];
    if (at.used == all_lanes) {
        split_and_attach(parent, child, catalog);
        return;
    }
    const Crowd crowd = child.is_node ? nodes_[child.id].crowd : catalog.crowd_of(child.id);
    if (at.used == 0) at.crowd.owner = crowd.owner;
    at.crowd.add(crowd);
    outdate_sleeves(parent);

    const auto lane = static_cast<unsigned>(std::countr_one(at.used));
    const auto bit = static_cast<std::uint8_t>(1U << lane);
    at.used |= bit;
    if (child.is_node) at.holds_node |= bit;
    at.ids[lane] = child.id;
    at.set_bounds(lane, child.bounds);
    (child.is_node ? nodes_[child.id].parent : places_[child.id]) = place_at(parent, lane);
}

void Tree::remove(ColliderId id) {
    Place place = std::exchange(places_[id], no_place);
    ++edits_;
    if (--size_ == 0) {
        clear(0);
        return;
    }
    for (;;) {
        const NodeId holder = node_of(place);
        Node& at = nodes_[holder];
        const auto others = static_cast<std::uint8_t>(~(1U << lane_of(place)));
        at.used &= others;
        at.holds_node &= others;
        at.set_bounds(lane_of(place), {});
        if (at.used != 0) {
            refit(holder);
            return;
        }
        place = at.parent;
        nodes_.release(holder);
    }
}

/// Makes the boxes above a node exact again.
void Tree::refit(NodeId id) {
    outdate_sleeves(id);
    run_kernel([&] {
        while (id != root_) {
            const Place place = nodes_[id].parent;
            const Bounds hull = nodes_[id].hull();
            id = node_of(place);
            if (is_same(nodes_[id].bounds(lane_of(place)), hull)) return;
            nodes_[id].set_bounds(lane_of(place), hull);
        }
    });
}

void Tree::outdate_sleeves(NodeId id) {
    while (std::exchange(nodes_[id].has_sleeve, false) && id != root_) {
        id = node_of(nodes_[id].parent);
    }
}

void Tree::fit_sleeves(const Catalog& catalog) {
    if (size_ == 0) return;
    sleeves_.resize(nodes_.extent());
    fit_sleeve(root_, catalog);
}

void Tree::fit_sleeve(NodeId id, const Catalog& catalog) {
    Node& at = nodes_[id];
    if (std::exchange(at.has_sleeve, true)) return;
    std::array<Sleeve, lane_count> below;
    std::size_t count = 0;
    for_each_bit(at.used, [&](unsigned lane) {
        const std::uint32_t child = at.ids[lane];
        if (at.is_node(lane)) fit_sleeve(child, catalog);
        below[count++] = at.is_node(lane) ? sleeves_[child] : catalog.sleeves[child];
    });
    sleeves_[id] = sleeve_around(std::span{below}.first(count));
}

[[gnu::noinline]] Sleeve Tree::sleeve_of(NodeId id) const {
    return nodes_[id].has_sleeve ? sleeves_[id] : sleeve_around(nodes_[id].hull());
}

void Tree::clear(std::size_t expected_size) {
    nodes_.reset(expected_size / 3);
    if (expected_size == 0) items_.shrink();
    size_ = 0;
    edits_ = 0;
    visits_ = 0;
}

}  // namespace bitstep::broad
