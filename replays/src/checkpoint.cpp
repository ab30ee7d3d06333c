#include "checkpoint.hpp"

#include <algorithm>
#include <utility>

#include "bitstep/internal/frame_bytes.hpp"

namespace bitstep::replays {
namespace {

/// A keyframe is delayed until there has been one tick or event for each this many of its bytes.
constexpr std::size_t keyframe_bytes_per_work = 256;
/// A keyframe is written early once the stored frames exceed both this and the last keyframe's
/// size.
constexpr std::size_t kept_frames_bytes = std::size_t{1} << 20;

}  // namespace

Checkpoint::Checkpoint(const World& world, std::uint64_t ticks)
    : snapshot_(save_snapshot_without_module(world)),
      last_tick_(world.tick()),
      ticks_(ticks),
      work_(ticks) {}

bool Checkpoint::is_old(std::uint32_t interval) const {
    const bool is_paid = work_ >= snapshot_.size() / keyframe_bytes_per_work;
    return (ticks_ >= interval && is_paid) ||
           frames_.size() > std::max(kept_frames_bytes, snapshot_.size());
}

void Checkpoint::renew(const World& world) {
    snapshot_ = Bytes{};  // Never hold two.
    snapshot_ = save_snapshot_without_module(world);
    frames_.clear();
    ticks_ = work_ = 0;
}

internal::ByteView Checkpoint::keep(const Frame& frame) {
    const std::size_t start = frames_.size();
    internal::write_frame(frames_, frame);
    return frames_.view().subspan(start);
}

void Checkpoint::confirm(const Report& report) {
    last_tick_ = report.tick;
    ++ticks_;
    work_ += 1 + report.events.size();
}

std::optional<World> Checkpoint::rewind(const Game& game) const {
    auto world = load_snapshot(snapshot_, {&game});
    if (!world) return std::nullopt;
    internal::ByteReader in{frames_.view()};
    while (world->tick() < last_tick_) {
        const auto frame = internal::read_frame(in);
        if (!frame || !world->step(*frame)) return std::nullopt;
    }
    return *std::move(world);
}

}  // namespace bitstep::replays
