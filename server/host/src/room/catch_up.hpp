#pragma once

#include <memory>

namespace bitstep::host {

class Room;
struct Subscription;

/// Sends a subscriber the reports that it lacks, written from the replay on a worker. It then
/// becomes live, with no gap or repeat, unless its reports cost too much for that. The world goes
/// on meanwhile, and may even close. Call this on the room's strand.
void catch_up(const std::shared_ptr<Room>& room, const std::shared_ptr<Subscription>& subscription);

}  // namespace bitstep::host
