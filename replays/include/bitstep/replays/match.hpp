#pragma once

#include <cstdint>
#include <memory>

#include "bitstep/replays/player.hpp"

namespace bitstep {

struct RecordOptions {
    /// The ticks between keyframes. A large, quiet world gets fewer, so that they stay a small
    /// part of its cost, and one with very large frames gets more.
    std::uint32_t keyframe_interval = 600;
};

/// A world that is stepped and, if it has a sink, recorded.
/// The sink must outlive it. It gets one write a tick, and is never synced from here.
class Match {
public:
    /// Records nothing.
    explicit Match(World world);
    /// Starts a replay from this world.
    static Result<Match> record(World world, ByteSink& sink, const RecordOptions& options = {});
    /// Goes on with a replay that is not closed. `sink` appends to the file as cut to `end.offset`.
    static Match resume(Recovery recovery, ByteSink& sink, const RecordOptions& options = {});

    Match(Match&& other) noexcept;
    Match& operator=(Match&& other) noexcept;
    ~Match();

    /// Runs one tick and writes it. On an error the world stands at the tick before. If
    /// `faulted()` is then false, the frame was only refused. Otherwise the tick faulted or could
    /// not be written, and all that is left to do is `close`. The same goes for
    /// `std::bad_alloc`, after which nothing more is written, so that the replay can be recovered.
    Status step(const Frame& frame = {});

    /// Writes a keyframe unless this tick has one, which lets another version of the game go on.
    /// A failed write faults the world.
    Status keyframe();

    /// Faults the world for a cause outside it, such as a failed sync, and writes no more.
    void abandon(const Text& cause);

    /// Ends the replay with a keyframe and the end mark, and makes `report()` the closing report,
    /// also on an error. An error means that this or an earlier write failed, or that the match
    /// was abandoned: the report has a fault, and the replay has no end mark and can be recovered.
    Status close();

    [[nodiscard]] const World& world() const;
    /// The report of the last step if that succeeded, or the closing report.
    [[nodiscard]] const Report& report() const;
    /// The state's hash after the last whole tick, which the closing report carries too.
    [[nodiscard]] std::uint64_t hash() const;
    [[nodiscard]] bool faulted() const;
    /// Whether `world()` is at a complete tick. It holds part of a failed tick only if it could not
    /// roll back, because memory ran out or the game is not deterministic.
    [[nodiscard]] bool is_whole() const;
    [[nodiscard]] bool closed() const;
    /// The length of the replay so far.
    [[nodiscard]] std::uint64_t bytes_written() const;
    /// The tick of the replay's last keyframe, or 0 if nothing is recorded.
    [[nodiscard]] Tick keyframe_tick() const;
    /// The size of the latest snapshot that the match took of its world.
    [[nodiscard]] std::size_t keyframe_bytes() const;

private:
    struct State;
    explicit Match(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace bitstep
