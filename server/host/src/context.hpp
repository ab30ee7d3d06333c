#pragma once

#include <utility>

#include "bitstep/host/settings.hpp"
#include "bitstep/world/game.hpp"
#include "counters.hpp"
#include "log.hpp"
#include "room/rooms.hpp"
#include "session/sessions.hpp"
#include "store/data_folder.hpp"

namespace bitstep::host {

/// What all sessions and rooms share. Each member may be used from any thread.
struct Context {
    Context(Settings chosen, Games known, Runtime& machine, Disk& disk)
        : settings(std::move(chosen)),
          games(std::move(known)),
          runtime(machine),
          log(machine),
          folder(disk, settings, log),
          sessions(settings.connections_max),
          rooms(settings.worlds_max) {}

    const Settings settings;
    const Games games;
    Runtime& runtime;
    const Log log;
    Counters counters;
    DataFolder folder;
    Sessions sessions;
    Rooms rooms;
};

/// Runs a task that needs no order with any other.
inline void post_to(Lane lane, Runtime& runtime, Task task) {
    runtime.make_executor(lane)->post(std::move(task));
}

}  // namespace bitstep::host
