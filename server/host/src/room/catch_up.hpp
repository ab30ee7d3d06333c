#pragma once

#include <memory>

namespace bitstep::host {

class Room;
struct Subscription;

/// Sends a subscriber the reports that it lacks, from the replay and as fast as it reads them, and
/// then makes it live with no gap or repeat. The world goes on meanwhile, and may even close.
/// Call it on the room's executor.
void catch_up(const std::shared_ptr<Room>& room, const std::shared_ptr<Subscription>& subscription);

}  // namespace bitstep::host
