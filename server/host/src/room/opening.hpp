// Creating rooms, for a new world or for the worlds that an earlier server left.
#pragma once

#include <string>
#include <vector>

#include "bitstep/world/world.hpp"
#include "store/world_file.hpp"

namespace bitstep::host {

struct HostContext;

/// Makes a new world durable and lists it. Its name is reserved, and a failure leaves no file.
Status open_room(HostContext& context, const RoomSetup& setup, World world);

/// Lists each world as resuming, and starts its recovery. A world that crashed the last server is
/// set aside instead.
void resume_rooms(HostContext& context, std::vector<std::string> names);

/// Moves a world's file to where no start looks, and logs the outcome.
Status set_world_aside(HostContext& context, const std::string& name);

}  // namespace bitstep::host
