// Reading a live world or a stored file, at its latest tick or any other.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "session/session.hpp"

namespace bitstep::host {

struct Source {
    /// One of these two is empty.
    std::string world;
    std::string path;
    std::optional<Tick> tick;

    /// Reads `world` or `path`.
    static Source read_without_tick(json::ObjectReader& params);
    static Source read(json::ObjectReader& params);
};

/// What a reader needs, which decides where it runs when it is asked about the present.
enum class Reading : std::uint8_t {
    /// A little of the state: in the room.
    brief,
    /// All of the state: on a copy, away from the ticks, unless the world is small.
    whole,
    /// The tick's report and frame: from the replay.
    recorded
};

using Reader = std::function<Answer(const Moment&)>;

/// Checks the parameters, which must all have been read, and answers with what `reader` returns.
Answer read_source(const Call& call, const Source& source, Reading reading, Reader reader);

/// The same for a tick of a room's replay. Call it on the room's executor.
Answer read_past(const Call& call, const Room& room, Tick tick, Reader reader);

/// Answers with what `use` returns, on a worker, for a file that a client has named.
Answer use_stored(const Call& call, const std::string& path, std::function<Answer(Archive&)> use);

}  // namespace bitstep::host
