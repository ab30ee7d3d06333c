// Follows a beam through a tree, nearest box first.
//
// Eight boxes are tested at once in 32-bit arithmetic, which places them along a stretch of the
// beam to about 1/32768 of its length. Where a node is too small for that to tell its children
// apart, the walk goes on with just the stretch that crosses the node.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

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

    /// Whether what lies in that lane needs a shorter segment.
    [[nodiscard]] bool is_coarse_for(const Node& node, unsigned lane) const {
        if (stretch_.length() <= exact_length) return false;
        const std::int64_t width = node.bounds(lane).longest() + std::int64_t{2} * reach_;
        return stretch_.length() > 256 * (width << step_bits);
    }

    /// Returns how many lanes it meets by `limit`, and lists them in `met`, the nearest last. Each
    /// is the progress at which it is entered, rounded down to leave the low bits for the lane.
    std::size_t meet(const Node& node, std::int32_t limit, Lanes8& met) const {
        Lanes8 entry{};
        Lanes8 exit = entry + limit;
        axes_[0].narrow(node, 0, entry, exit);
        axes_[1].narrow(node, 1, entry, exit);
        axes_[2].narrow(node, 2, entry, exit);
        const Lanes8 missed = (exit - entry) >> 31;
        met = (entry & ~7) | Lanes8{0, 1, 2, 3, 4, 5, 6, 7} | missed;
        sort_lanes_descending(met);
        return lane_count - static_cast<std::size_t>(std::popcount(negative_lanes(missed)));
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

/// A stack of the lanes that a beam has yet to enter: what `Segment::meet` gave, and in which node.
struct Waypoints {
    WorkBuffer<std::int32_t> lanes;
    WorkBuffer<NodeId> nodes;
};

/// Calls `visit` with each collider whose box the beam may meet. `visit` may shorten the beam.
/// The tree must not be empty.
template <class Visit>
class BeamWalk {
public:
    BeamWalk(Tree& tree, const Beam& beam, const Seeker& seeker, Waypoints& stack,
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
        std::int32_t limit = segment.progress_at(beam_.length);
        std::size_t top = push_lanes(start, segment, limit, base);
        while (top > base) {
            const std::int32_t met = stack_.lanes[--top];
            if ((met & ~7) > limit) continue;
            const Node& holder = tree_.node(stack_.nodes[top]);
            const auto lane = static_cast<unsigned>(met & 7);
            if (holder.is_node(lane) && !segment.is_coarse_for(holder, lane)) {
                top = push_lanes(holder.ids[lane], segment, limit, top);
                continue;
            }
            const std::int64_t length = beam_.length;
            if (holder.is_node(lane)) {
                walk_closer(holder.ids[lane], holder.bounds(lane), top);
            } else {
                visit_(holder.ids[lane]);
            }
            if (beam_.length != length) limit = segment.progress_at(beam_.length);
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
        Lanes8 met;
        const std::size_t count = segment.meet(tree_.node(id), limit, met);
        const Lanes8 holders = Lanes8{} + static_cast<std::int32_t>(id);
        std::memcpy(stack_.lanes.room_for(base + lane_count) + base, &met, sizeof met);
        std::memcpy(stack_.nodes.room_for(base + lane_count) + base, &holders, sizeof holders);
        return base + count;
    }

    Tree& tree_;
    const Beam& beam_;
    const Seeker& seeker_;
    Waypoints& stack_;
    const Visit& visit_;
};

}  // namespace bitstep::broad
