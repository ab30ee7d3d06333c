#pragma once

#include <cstdint>
#include <optional>

#include "bitstep/internal/bytes.hpp"
#include "bitstep/state/snapshot.hpp"

namespace bitstep::replays {

/// A snapshot and the frames since. It restores a world to its last complete tick after a fault.
class Checkpoint {
public:
    /// `ticks` have passed since the replay's last keyframe.
    Checkpoint(const World& world, std::uint64_t ticks);

    [[nodiscard]] const Bytes& snapshot() const { return snapshot_; }
    [[nodiscard]] Tick last_tick() const { return last_tick_; }

    /// Whether a new keyframe is due.
    [[nodiscard]] bool is_old(std::uint32_t interval) const;
    void renew(const World& world);

    /// Stores a frame, and returns its encoding.
    internal::ByteView keep(const Frame& frame);
    /// Marks the last stored frame as a complete tick.
    void confirm(const Report& report);

    /// Only a game that hides state, or a lack of memory, can make this fail.
    [[nodiscard]] std::optional<World> rewind(const Game& game) const;

private:
    Bytes snapshot_;
    internal::ByteWriter frames_;
    Tick last_tick_;
    std::uint64_t ticks_;
    /// The number of ticks and events since the snapshot.
    std::uint64_t work_;
};

}  // namespace bitstep::replays
