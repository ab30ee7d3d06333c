// The protocol's methods, and what they have in common. docs/reference/protocol.md describes each.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "room/room.hpp"
#include "session/session.hpp"

namespace bitstep::host {

/// What a method returns if it has finished its call itself, or has left that to a later task.
/// From then on it must not touch the request.
inline Answer later() {
    return std::string{};
}

inline Answer nothing() {
    return std::string{"{}"};
}

/// Finishes the call with what `work` returns, unless that is `later()`.
template <class Work>
void conclude(const Call& call, const Work& work) {
    const std::uint64_t finished = call->finished_count();
    const Answer answer = within_memory(work);
    // Memory may have run out only after `work` had finished the call.
    if (answer ? !answer->empty() : call->finished_count() == finished) call->finish(answer);
}

/// Answers with what `work` returns on that lane.
Answer continue_on(Lane lane, const Call& call, std::function<Answer()> work);

/// Refuses a wrong, missing or unknown parameter, once all have been read.
Outcome<void> check_params(const Call& call);
/// Reads a required name of a world or a save.
std::string read_name(json::ObjectReader& params, std::string_view key);
/// The room of that name, if the caller may use it.
Outcome<std::shared_ptr<Room>> find_room(const Call& call, const std::string& name);

using RoomMethod = std::function<Answer(const Call& call, Room& room)>;
/// Answers with what `method` returns on the executor of that room.
Answer enter_room(const Call& call, const std::string& name, RoomMethod method);

// A method that takes a room runs on the executor of the one that its `world` names.

// connection.cpp
Answer hello(const Call& call);
Answer ping(const Call& call);
Answer ticket_issue(const Call& call, Room& room);

// worlds.cpp
Answer world_create(const Call& call);
Answer world_restore(const Call& call);
Answer world_command(const Call& call, Room& room);
Answer world_save(const Call& call, Room& room);
Answer world_close(const Call& call, Room& room);

// listing.cpp
Answer world_list(const Call& call);
Answer world_info(const Call& call);

// reports.cpp
Answer subscribe(const Call& call, Room& room);
Answer unsubscribe(const Call& call, Room& room);
Answer world_step(const Call& call, Room& room);
/// Runs `task` here once the caller has been sent every report that it has asked this room for.
void after_catching_up(const Call& call, Room& room, Task task);

// reading.cpp
Answer world_state(const Call& call);
Answer world_report(const Call& call);
Answer world_snapshot(const Call& call);

// queries.cpp
/// Any of the `query_*` methods, or `explain_pair`.
Answer query(const Call& call);
/// `overlaps_2d` or `pick_ray`, which need no world.
Answer geometry(const Call& call);

// playing.cpp
Answer join(const Call& call, Room& room);
Answer leave(const Call& call, Room& room);
Answer input(const Call& call, Room& room);

// desyncs.cpp
Answer report_hash(const Call& call, Room& room);
Answer desync_report(const Call& call, Room& room);

// files.cpp
Answer file_list(const Call& call);
Answer file_read(const Call& call);
Answer file_delete(const Call& call);
Answer upload(const Call& call);

}  // namespace bitstep::host
