// What a tree is made of.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "collision/broad/bounds.hpp"
#include "collision/broad/lanes.hpp"
#include "collision/broad/sleeve.hpp"
#include "collision/filters.hpp"

namespace bitstep::broad {

/// A collider's index in the arrays of its space. It is reused, so no result may depend on one.
using ColliderId = std::uint32_t;
using NodeId = std::uint32_t;

inline constexpr unsigned lane_count = 8;

/// One lane of one node.
using Place = std::uint32_t;
inline constexpr Place no_place = UINT32_MAX;

constexpr Place place_at(NodeId node, unsigned lane) {
    return node * lane_count + lane;
}
constexpr NodeId node_of(Place place) {
    return place / lane_count;
}
constexpr unsigned lane_of(Place place) {
    return place % lane_count;
}

/// Who a collider is.
struct Tag {
    ActorId actor = ActorId::none;
    /// Its index on the actor.
    std::uint32_t index = 0;
    FilterId filter = 0;
    std::uint8_t channel = 0;
};

/// All that a test reads about a collider. It never spans more than two cache lines.
struct alignas(32) Member {
    Solid solid;
    Tag tag;
};
static_assert(sizeof(Member) == 96);

/// Who searches: a collider, or a query, which has no actor.
struct Seeker {
    const ChannelFilter& filter;
    ActorId actor = ActorId::none;
    /// Around the seeker, if it or what it searches is slanted.
    const Sleeve* sleeve = nullptr;
};

/// Who is below a node, so that a search can skip a crowd that it could not pair with.
struct Crowd {
    /// The actor that has all of these colliders, if one has.
    ActorId owner = ActorId::none;
    ChannelSet notices;
    ChannelSet channels;

    void add(const Crowd& other) {
        notices.add(other.notices);
        channels.add(other.channels);
        if (owner != other.owner) owner = ActorId::none;
    }

    [[nodiscard]] bool may_pair_with(const Seeker& seeker) const {
        if (seeker.actor != ActorId::none && owner == seeker.actor) return false;
        return notices.has(seeker.filter.channel) || channels.meets(seeker.filter.notices);
    }
};

/// A collider or a node, as its parent holds it.
struct Child {
    Bounds bounds;
    std::uint32_t id = 0;
    bool is_node = false;
};

/// Up to eight children, with their boxes side by side so that one test covers them all.
struct alignas(64) Node {
    /// The low and then the high side of each axis. An unused lane holds an empty box.
    std::array<std::array<Lanes8, 3>, 2> sides;
    std::array<std::uint32_t, lane_count> ids{};
    Place parent = no_place;
    /// One bit a lane.
    std::uint8_t used = 0;
    std::uint8_t holds_node = 0;
    /// Whether the tree's sleeve for this node is up to date. If so, so are all below it.
    bool has_sleeve = false;
    Crowd crowd;

    Node() {
        sides[0].fill(Lanes8{} + Bounds::far);
        sides[1].fill(Lanes8{} - Bounds::far);
    }

    [[nodiscard]] bool is_node(unsigned lane) const { return (holds_node >> lane & 1) != 0; }

    [[nodiscard]] Bounds bounds(unsigned lane) const {
        return {{sides[0][0][lane], sides[0][1][lane], sides[0][2][lane]},
                {sides[1][0][lane], sides[1][1][lane], sides[1][2][lane]}};
    }

    void set_bounds(unsigned lane, const Bounds& box) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            sides[0][axis][lane] = box.low[axis];
            sides[1][axis][lane] = box.high[axis];
        }
    }

    /// The box around all lanes.
    [[nodiscard]] Bounds hull() const {
        Bounds box;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            box.low[axis] = least_lane(sides[0][axis]);
            box.high[axis] = -least_lane(-sides[1][axis]);
        }
        return box;
    }

    [[nodiscard]] unsigned lanes_overlapping(const Bounds& box) const {
        const Lanes8 slack = (box.high[0] - sides[0][0]) | (sides[1][0] - box.low[0]) |
                             (box.high[1] - sides[0][1]) | (sides[1][1] - box.low[1]) |
                             (box.high[2] - sides[0][2]) | (sides[1][2] - box.low[2]);
        return negative_lanes(~slack);
    }
};

}  // namespace bitstep::broad
