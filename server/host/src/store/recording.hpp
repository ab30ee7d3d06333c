#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "bitstep/host/disk.hpp"
#include "bitstep/replays/match.hpp"
#include "store/replay_index.hpp"

namespace bitstep::host {

struct HostContext;

/// Copying or writing out a world with more actors than this can delay other ticks.
inline constexpr std::size_t small_world_actors = 256;

/// A match and the replay file that it is written to. Making a recording waits for the disk.
class Recording final : private ByteSink {
public:
    using Owner = std::unique_ptr<Recording>;

    /// Starts a replay under a name that no file has had. The name appears only once the first
    /// keyframe is on the disk, and a failure leaves no file.
    static Result<Owner> start(HostContext& context, std::string_view world_name, World world);
    /// Appends to a replay whose torn tail has been cut off.
    static Owner resume(HostContext& context, std::string path, std::unique_ptr<DiskFile> file,
                        Recovery recovery);

    Recording(HostContext& context, std::string path, std::unique_ptr<DiskFile> file,
              Tick first_tick);

    [[nodiscard]] Match& match() { return *match_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] Tick first_tick() const { return first_tick_; }
    /// The size of a recent snapshot of the world.
    [[nodiscard]] std::size_t snapshot_bytes() const { return match_->keyframe_bytes(); }

    /// These call the match. Running out of memory stops the match, as a failing disk would.
    /// `step` adds keyframes to a world whose ticks are slow, which bounds crash recovery and
    /// seeks.
    Status step(const Frame& frame);
    Status keyframe();
    Status close();

    /// These two may run on another thread than the match.
    Status sync();
    /// Deletes the replay of a world that never started.
    void discard();

private:
    Status write(std::span<const std::byte> bytes) override;
    [[nodiscard]] bool is_keyframe_due() const;

    HostContext& context_;
    const std::string path_;
    const std::unique_ptr<DiskFile> file_;
    const Tick first_tick_;
    ReplayIndex::LiveSize size_;
    std::optional<Match> match_;
    /// How long the ticks since the last keyframe took, and how long `keyframe` last took.
    Duration tick_time_{};
    Duration keyframe_time_{};
};

}  // namespace bitstep::host
