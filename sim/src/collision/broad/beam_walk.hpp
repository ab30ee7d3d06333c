// Follows a beam through a tree, nearest box first.
//
// Eight boxes are tested at once in 32-bit arithmetic, which places them along a stretch of the
// beam to about 1/32768 of its length. Where a node is too small for that to tell its children
// apart, the walk goes on with just the stretch that crosses the node.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "collision/broad/tree.hpp"
#include "collision/geometry/beam.hpp"
#include "prefetch.hpp"

namespace bitstep::broad {

/// Raw distances along a beam. It is empty if `to` is less than `from`.
struct Stretch {
    std::int64_t from = 0;
    std::int64_t to = 0;

    [[nodiscard]] std::int64_t length() const { return to - from; }
};

/// At least the part of the beam that comes near `box`.
[[nodiscard]] Stretch stretch_through(const Beam& beam, const Bounds& box);

/// Around at least the part of the beam that comes near `box`.
[[nodiscard]] Sleeve sleeve_through(const Beam& beam, const Bounds& box);

/// A stretch, prepared for testing nodes. It measures progress from 0 to `whole`, and always errs
/// toward meeting a box, and toward meeting it early.
class Segment {
public:
    static constexpr std::int32_t whole = 1 << 29;
    /// Up to this raw length, a segment is as fine as the grid.
    static constexpr std::int64_t exact_length = std::int64_t{1} << (15 + step_bits);

    Segment(const Beam& beam, const Stretch& stretch);

    /// At least the progress at that raw distance: negative before the stretch.
    [[nodiscard]] std::int32_t progress_at(std::int64_t distance) const;

    /// Whether what lies in a node, which is not the root, needs a shorter segment.
    [[nodiscard]] bool is_coarse_for(const Tree& tree, NodeId id) const {
        if (stretch_.length() <= exact_length) return false;
        const std::int64_t width = tree.bounds_of(id).longest() + std::int64_t{2} * reach_;
        return stretch_.length() > 256 * (width << step_bits);
    }

    /// The progress at which it enters each lane, or -1 if it does not by `limit`.
    void meet(const Node& node, std::int32_t limit, Lanes8& entry) const {
        entry = Lanes8{};
        Lanes8 exit = entry + limit;
        axes_[0].narrow(node, 0, entry, exit);
        axes_[1].narrow(node, 1, entry, exit);
        axes_[2].narrow(node, 2, entry, exit);
        entry |= exit < entry;
    }

private:
    /// The segment along one axis. The progress at a side is its offset from a start, times a rate.
    struct Axis {
        Lanes8 entry_start, exit_start;
        /// Offsets drop this many bits, to leave 15 for the segment's length and 14 for the rates.
        Lanes8 shift;
        /// Offsets are held within these, well beyond the segment, so that no product overflows.
        Lanes8 lowest, highest;
        /// Negative if it runs downward.
        Lanes8 entry_rate, exit_rate;
        std::size_t entry_side;

        void prepare(std::int32_t start, std::int32_t end, std::int32_t reach);

        void narrow(const Node& node, std::size_t axis, Lanes8& entry, Lanes8& exit) const {
            Lanes8 in = (node.sides[entry_side][axis] - entry_start) >> shift;
            Lanes8 out = (node.sides[1 - entry_side][axis] - exit_start) >> shift;
            clamp_lanes(in, lowest, highest);
            clamp_lanes(out, lowest, highest);
            in *= entry_rate;
            out *= exit_rate;
            entry = in > entry ? in : entry;
            exit = out < exit ? out : exit;
        }
    };

    alignas(32) std::array<Axis, 3> axes_;
    Stretch stretch_;
    /// The beam's radius and all rounding, in steps.
    std::int32_t reach_;
};

/// A node or a collider that a beam has yet to enter. The default is beyond every segment.
struct Waypoint {
    /// A key is the progress at which it does, rounded down to make room for these low bits: the
    /// lane that the child had, and then whether it is a node.
    static constexpr std::int32_t node_bit = 8;
    static constexpr std::int32_t progress_mask = ~15;

    std::int32_t key = INT32_MAX;
    std::uint32_t id = 0;

    [[nodiscard]] std::int32_t progress() const { return key & progress_mask; }
    [[nodiscard]] bool is_node() const { return (key & node_bit) != 0; }
};

/// A stack of them.
struct Waypoints {
    WorkBuffer<std::int32_t> keys;
    WorkBuffer<std::uint32_t> ids;

    Waypoint operator[](std::size_t at) const { return {keys[at], ids[at]}; }
};

/// Calls `visit` with each collider whose box the beam may meet. `visit` may shorten the beam.
/// The tree must not be empty.
template <class Visit>
class BeamWalk {
public:
    BeamWalk(Tree& tree, std::span<const Member> members, const Beam& beam, const Seeker& seeker,
             Waypoints& stack, const Visit& visit)
        : tree_(tree),
          members_(members),
          beam_(beam),
          seeker_(seeker),
          stack_(stack),
          visit_(visit) {}

    void run() {
        const bool is_short = beam_.length <= Segment::exact_length;
        walk(tree_.root(),
             is_short ? Stretch{0, beam_.length} : stretch_through(beam_, tree_.hull()), 0);
    }

private:
    /// It uses the stack from `base` up.
    void walk(NodeId start, const Stretch& stretch, std::size_t base) {
        if (stretch.length() < 0) return;
        const Segment segment(beam_, stretch);
        std::int32_t limit = segment.progress_at(beam_.length);
        std::size_t top = base;
        Waypoint next = enter(start, segment, limit, top);
        for (;;) {
            while (next.progress() > limit) {
                if (top == base) return;
                next = stack_[--top];
            }
            if (next.is_node() && !segment.is_coarse_for(tree_, next.id)) {
                next = enter(next.id, segment, limit, top);
                continue;
            }
            const std::int64_t length = beam_.length;
            if (next.is_node()) {
                walk_closer(next.id, top);
            } else {
                visit_(members_[next.id]);
            }
            if (beam_.length != length) limit = segment.progress_at(beam_.length);
            next = {};
        }
    }

    [[gnu::noinline]] void walk_closer(NodeId start, std::size_t base) {
        walk(start, stretch_through(beam_, tree_.bounds_of(start)), base);
    }

    /// Returns the nearest lane that the segment meets, and pushes the others, the nearest last.
    /// The first is found on its own, so that the walk need not wait for the sorting.
    Waypoint enter(NodeId id, const Segment& segment, std::int32_t limit, std::size_t& top) {
        tree_.count_visits(1);
        if (!tree_.is_worth_entering(id, seeker_)) return {};
        const Node& node = tree_.node(id);
        Lanes8 keys, own_ids, ids{};
        segment.meet(node, limit, keys);
        const auto missed = static_cast<std::size_t>(std::popcount(negative_lanes(keys)));
        if (missed == lane_count) return {};
        constexpr Lanes8 lanes{0, 1, 2, 3, 4, 5, 6, 7};
        const Lanes8 node_bits = (node.holds_node * Waypoint::node_bit) >> lanes;
        keys = (keys & Waypoint::progress_mask) | (node_bits & Waypoint::node_bit) | lanes;
        const std::int32_t least = least_lane(keys & INT32_MAX);
        const Waypoint nearest{least, node.ids[lane_of(least)]};

        sort_lanes_descending(keys);
        load(own_ids, node.ids);
        pick_lanes(own_ids, keys, ids);
        std::memcpy(stack_.keys.room_for(top + lane_count) + top, &keys, sizeof keys);
        std::memcpy(stack_.ids.room_for(top + lane_count) + top, &ids, sizeof ids);
        top += lane_count - missed - 1;
        prefetch_target(nearest);
        prefetch_target(stack_[std::max<std::size_t>(top, 1) - 1]);
        return nearest;
    }

    // Without a branch, which could not be predicted.
    [[gnu::always_inline]] void prefetch_target(const Waypoint& waypoint) const {
        const std::uint32_t node_id = waypoint.id * std::uint32_t{waypoint.is_node()};
        prefetch(tree_.node(node_id));
        prefetch(members_[waypoint.id - node_id]);
    }

    Tree& tree_;
    std::span<const Member> members_;
    const Beam& beam_;
    const Seeker& seeker_;
    Waypoints& stack_;
    const Visit& visit_;
};

}  // namespace bitstep::broad
