#include "collision/broad/beam_walk.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace bitstep::broad {
namespace {

/// The beam's radius in steps, and room for the rounding of boxes, end points and `cast`.
std::int32_t reach_of(const Beam& beam) {
    return static_cast<std::int32_t>((beam.radius + beam_margin) >> step_bits) + 5;
}

}  // namespace

[[gnu::noinline]] Stretch stretch_through(const Beam& beam, const Bounds& box) {
    const std::int64_t reach = reach_of(beam);
    Wide from = 0;
    Wide to = beam.length;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::int64_t low = ((box.low[axis] - reach) << step_bits) - beam.origin[axis];
        const std::int64_t high = ((box.high[axis] + reach) << step_bits) - beam.origin[axis];
        const std::int64_t rate = beam.direction[axis];
        if (rate == 0) {
            if (low > 0 || high < 0) return {0, -1};
            continue;
        }
        from = std::max(from, Wide{rate > 0 ? low : high} * unit_one / rate - 1);
        to = std::min(to, Wide{rate > 0 ? high : low} * unit_one / rate + 1);
    }
    if (to < from) return {0, -1};
    return {static_cast<std::int64_t>(from), static_cast<std::int64_t>(to)};
}

[[gnu::noinline]] Sleeve sleeve_through(const Beam& beam, const Bounds& box) {
    const Stretch stretch = stretch_through(beam, box);
    return sleeve_around(beam.at(stretch.from), beam.at(std::max(stretch.from, stretch.to)),
                         beam.radius + beam_margin);
}

Segment::Segment(const Beam& beam, const Stretch& stretch)
    : stretch_(stretch), reach_(reach_of(beam)) {
    const Int3 start = beam.at(stretch.from);
    const Int3 end = beam.at(stretch.to);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        axes_[axis].prepare(step_of(start[axis]), step_of(end[axis]), reach_);
    }
}

void Segment::Axis::prepare(std::int32_t start, std::int32_t end, std::int32_t reach) {
    const std::int32_t distance = std::max(std::abs(end - start), 1);
    const int dropped = std::max(17 - std::countl_zero(static_cast<std::uint32_t>(distance)), 0);
    const std::int32_t kept = distance >> dropped;
    const std::int32_t rate = whole / kept;
    // Arithmetic, because a branch on the direction would be a coin toss.
    const std::int32_t downward = end < start ? 1 : 0;
    const std::int32_t sign = 1 - 2 * downward;
    // The shift rounds down, which is late on the way down and early on the way up.
    const std::int32_t rounding = 1 << dropped;

    entry_side = static_cast<std::size_t>(downward);
    entry_start = Lanes8{} + (start + sign * reach - downward * rounding);
    exit_start = Lanes8{} + (start - sign * reach - (1 - downward) * rounding);
    shift = Lanes8{} + dropped;
    highest = Lanes8{} + (kept + kept / 2 + 2);
    lowest = -highest;
    // If bits were dropped, `kept` has 15, so the true rate is less than 2 below `rate`.
    entry_rate = Lanes8{} + sign * (rate - 2);
    exit_rate = Lanes8{} + sign * (rate + 1);
}

std::int32_t Segment::progress_at(std::int64_t distance) const {
    if (distance >= stretch_.to) return whole;
    if (distance < stretch_.from) return -1;
    // 32-bit division is far quicker, and 15 bits are all that a segment resolves.
    const auto length = static_cast<std::uint64_t>(stretch_.length());
    const int dropped = std::max(48 - std::countl_zero(length), 0);
    const auto part = static_cast<std::uint32_t>((distance - stretch_.from) >> dropped) + 1;
    const std::uint32_t fraction = (part << 15) / static_cast<std::uint32_t>(length >> dropped) + 1;
    return std::min(static_cast<std::int32_t>(fraction) << 14, whole);
}

}  // namespace bitstep::broad
