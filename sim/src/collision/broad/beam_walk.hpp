// Follows a beam through a tree, nearest box first.
//
// Eight boxes are tested at once in 32-bit arithmetic, which places them along a stretch of the
// beam to about 1/32768 of its length. Where a node is too small for that to tell its children
// apart, the walk goes on with just the stretch that crosses the node.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "collision/broad/tree.hpp"
#include "collision/geometry/beam.hpp"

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

    /// Whether what lies in that box needs a shorter segment.
    [[nodiscard]] bool is_coarse_for(const Bounds& box) const {
        const std::int64_t width = std::int64_t{box.longest() + 2 * reach_} << step_bits;
        return stretch_.length() > exact_length && stretch_.length() > 256 * width;
    }

    /// The lanes that it meets by `limit`, and the progress at which it enters each.
    unsigned lanes_met(const Node& node, std::int32_t limit, Lanes8& entry) const {
        entry = Lanes8{};
        Lanes8 exit = entry + limit;
        axes_[0].narrow(node, 0, entry, exit);
        axes_[1].narrow(node, 1, entry, exit);
        axes_[2].narrow(node, 2, entry, exit);
        return negative_lanes(~(exit - entry));
    }

private:
    /// The segment along one axis, mirrored if need be so that it runs upward.
    struct Axis {
        /// All ones if it is mirrored: `~x` reverses the order of coordinates.
        Lanes8 mirror;
        Lanes8 entry_start, exit_start;
        /// Distances drop this many bits, to leave 15 for `span` and 14 for the rates.
        Lanes8 shift;
        Lanes8 span;
        Lanes8 entry_rate, exit_rate;
        std::size_t first_side;

        void prepare(std::int32_t start, std::int32_t end, std::int32_t reach);

        void narrow(const Node& node, std::size_t axis, Lanes8& entry, Lanes8& exit) const {
            Lanes8 in = ((node.sides[first_side][axis] ^ mirror) - entry_start) >> shift;
            Lanes8 out = ((node.sides[1 - first_side][axis] ^ mirror) - exit_start) >> shift;
            clamp_lanes(in, Lanes8{}, span + span + 2);
            clamp_lanes(out, Lanes8{} - 1, span);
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

/// A lane that a beam has yet to enter.
struct Waypoint {
    std::int32_t entry;
    Place place;
};

/// Calls `visit` with each collider whose box the beam may meet. `visit` may shorten the beam.
/// The tree must not be empty.
template <class Visit>
class BeamWalk {
public:
    BeamWalk(Tree& tree, const Beam& beam, const Seeker& seeker, WorkBuffer<Waypoint>& stack,
             const Visit& visit)
        : tree_(tree), beam_(beam), seeker_(seeker), stack_(stack), visit_(visit) {}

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
        std::int64_t length = beam_.length;
        std::int32_t limit = segment.progress_at(length);
        std::size_t top = push_lanes(start, segment, limit, base);
        while (top > base) {
            const Waypoint next = stack_[--top];
            if (next.entry > limit) continue;
            const Node& holder = tree_.node(node_of(next.place));
            const unsigned lane = lane_of(next.place);
            if (!holder.is_node(lane)) {
                visit_(holder.ids[lane]);
            } else if (segment.is_coarse_for(holder.bounds(lane))) {
                walk_closer(holder.ids[lane], holder.bounds(lane), top);
            } else {
                top = push_lanes(holder.ids[lane], segment, limit, top);
            }
            if (beam_.length != length) {
                length = beam_.length;
                limit = segment.progress_at(length);
            }
        }
    }

    [[gnu::noinline]] void walk_closer(NodeId start, const Bounds& box, std::size_t base) {
        walk(start, stretch_through(beam_, box), base);
    }

    /// Pushes the lanes that the segment meets, the nearest last, and returns the new top.
    std::size_t push_lanes(NodeId id, const Segment& segment, std::int32_t limit,
                           std::size_t base) {
        tree_.count_visits(1);
        if (!tree_.is_worth_entering(id, seeker_)) return base;
        const Node& node = tree_.node(id);
        Waypoint* const stack = stack_.room_for(base + lane_count);
        std::size_t top = base;
        Lanes8 entry;
        for_each_lane(segment.lanes_met(node, limit, entry), [&](unsigned lane) {
            std::size_t at = top++;
            for (; at > base && stack[at - 1].entry < entry[lane]; --at) stack[at] = stack[at - 1];
            stack[at] = {entry[lane], place_at(id, lane)};
        });
        return top;
    }

    Tree& tree_;
    const Beam& beam_;
    const Seeker& seeker_;
    WorkBuffer<Waypoint>& stack_;
    const Visit& visit_;
};

}  // namespace bitstep::broad
