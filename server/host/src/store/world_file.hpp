// What a host keeps of a world beside its replay.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/internal/json_reader.hpp"
#include "bitstep/pacing.hpp"
#include "bitstep/world/frame.hpp"

namespace bitstep::host {

class DataFolder;

/// Reads the optional key `pacing`.
Pacing read_pacing(json::ObjectReader& object);

/// What never changes about a hosted world.
struct RoomSetup {
    std::string name;
    /// Random, to tell this world from others that have had its name.
    std::string id;
    Pacing pacing = Pacing::realtime;
    std::uint32_t seats = 0;
    /// The tick at which it was created or restored.
    Tick start_tick = 0;
    /// Whether lockstep waits for free seats before its first tick.
    bool awaits_seats = true;
};

/// What is stored of an occupied seat.
struct SeatRecord {
    Seat seat = 0;
    /// The SHA-256 of the resume secret. Empty in a restored world until the seat is claimed.
    std::string secret_digest;
    /// The tick whose frame has the join.
    Tick join_tick = 0;
    /// The join as JSON, so that it can be queued again if a crash came before that tick.
    std::string join;
};

/// How often each seat has been kicked. A ticket is good only for the count that it was issued at.
using KickCounts = std::map<Seat, std::uint32_t>;

struct WorldFile {
    RoomSetup setup;
    std::string replay;
    std::vector<SeatRecord> records;
    KickCounts kicks;
    /// The build that last wrote to the replay. Empty if it is not known.
    std::string build_id;
};

Status write_world_file(DataFolder& folder, const WorldFile& file);
Result<WorldFile> parse_world_file(const std::string& world, std::span<const std::byte> bytes);

}  // namespace bitstep::host
