// What a host keeps of a world beside its replay.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/internal/json_reader.hpp"
#include "bitstep/world/frame.hpp"

namespace bitstep::host {

class DataFolder;

enum class Pacing : std::uint8_t { realtime, lockstep, manual };

[[nodiscard]] std::string_view pacing_name(Pacing pacing);
/// Reads the optional key `pacing`.
Pacing read_pacing(json::ObjectReader& object);

/// What never changes about a hosted world.
struct RoomSetup {
    std::string name;
    /// Random, to tell it from other worlds that have had the name.
    std::string id;
    Pacing pacing = Pacing::realtime;
    std::uint32_t seats = 0;
    /// The tick at which it was created or restored.
    Tick start_tick = 0;
    /// Whether lockstep waits for free seats before its first tick.
    bool awaits_seats = true;
};

/// A seat that someone holds.
struct Tenancy {
    Seat seat = 0;
    /// Of the resume secret. Empty in a restored world until the seat is claimed.
    std::string secret_digest;
    /// The tick whose frame has the join.
    Tick join_tick = 0;
    /// The join as JSON, so that it can be queued again if a crash came before that tick.
    std::string join;
};

struct WorldFile {
    RoomSetup setup;
    std::string replay;
    std::vector<Tenancy> tenancies;
};

Status write_world_file(DataFolder& folder, const WorldFile& file);
Result<WorldFile> read_world_file(DataFolder& folder, const std::string& world);

}  // namespace bitstep::host
