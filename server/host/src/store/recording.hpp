#pragma once

#include <memory>
#include <optional>
#include <string>

#include "bitstep/host/disk.hpp"
#include "bitstep/replays/match.hpp"

namespace bitstep::host {

struct Context;

/// A match and the replay file that it is written to. Making one waits for the disk.
class Recording final : private ByteSink {
public:
    using Owner = std::unique_ptr<Recording>;

    /// Starts a replay of a name that no file has had. A failure leaves none behind.
    static Result<Owner> start(Context& context, std::string_view world_name, World world);
    /// Goes on from the last whole tick of a replay: in that file, with any torn tail cut off, or
    /// under another version of the game in a new one. Null if the replay was closed.
    static Result<Owner> resume(Context& context, std::string_view world_name,
                                const std::string& path);

    Recording(Context& context, std::string path, std::unique_ptr<File> file, Tick first_tick);

    [[nodiscard]] Match& match() { return *match_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] Tick first_tick() const { return first_tick_; }

    /// As the match does them. Running out of memory stops it, as a failing disk would.
    Status step(const Frame& frame);
    Status keyframe();
    Status close();

    /// These two may run on another thread than the match.
    Status sync();
    /// Deletes the replay of a world that never started.
    void discard();

private:
    Status write(std::span<const std::byte> bytes) override;

    Context& context_;
    const std::string path_;
    const std::unique_ptr<File> file_;
    const Tick first_tick_;
    std::optional<Match> match_;
};

}  // namespace bitstep::host
