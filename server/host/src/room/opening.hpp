// How a room comes to be. Both ways wait for the disk.
#pragma once

#include <string>
#include <vector>

#include "bitstep/world/world.hpp"
#include "store/world_file.hpp"

namespace bitstep::host {

struct Context;

/// Makes a new world durable and lists it. Its name is reserved, and a failure leaves no file.
Status open_room(Context& context, const RoomSetup& setup, World world);

/// Resumes each world that an earlier server left, or else sets it aside and logs why.
void resume_rooms(Context& context, const std::vector<std::string>& names);

}  // namespace bitstep::host
