#include "room/opening.hpp"

#include <utility>

#include "bitstep/host/host.hpp"
#include "context.hpp"
#include "room/room.hpp"

namespace bitstep::host {
namespace {

void set_crashed_world_aside(HostContext& context, std::vector<std::string>& names) {
    const std::string crashed = context.folder.crashed_world();
    if (crashed.empty()) return;
    if (std::erase(names, crashed) > 0) {
        context.log.error("world '{}' crashed the last server, in its game's code", crashed);
        context.replays.protect_name(crashed);
        // The crash file then stays, so that the next start does not run the world either.
        if (!set_world_aside(context, crashed)) return;
    }
    if (const Status removed = context.folder.remove(crash_file); !removed) {
        context.log.warning("cannot remove {}", removed.error().text());
    }
}

}  // namespace

Status open_room(HostContext& context, const RoomSetup& setup, World world) {
    WorldFile file{
        .setup = setup, .records = unclaimed_seats(world), .build_id = context.settings.build_id};
    const auto room = std::make_shared<Room>(context, setup.name);
    const std::string module = module_hex(world.game());
    auto recording = Recording::start(context, setup.name, std::move(world));
    if (!recording) return recording.error();

    file.replay = (*recording)->path();
    if (Status written = write_world_file(context.folder, file); !written) {
        // The file is there only if the very last step failed.
        (void)context.folder.remove(DataFolder::world_path(setup.name));
        (*recording)->discard();
        return written;
    }
    context.log.info("opened world '{}': {}{}", setup.name, file.replay,
                     module.empty() ? "" : ", module " + module);
    context.replays.prune();
    room->open(file, *std::move(recording));
    context.rooms.add(room);
    return {};
}

void resume_rooms(HostContext& context, std::vector<std::string> names) {
    set_crashed_world_aside(context, names);
    for (const std::string& name : names) context.replays.protect_name(name);
    context.replays.scan();
    std::vector<std::shared_ptr<Room>> rooms;
    rooms.reserve(names.size());
    for (const std::string& name : names) rooms.push_back(std::make_shared<Room>(context, name));
    context.rooms.resume(rooms);
}

Status set_world_aside(HostContext& context, const std::string& name) {
    const Result<std::string> path = context.folder.set_aside(name);
    if (!path) {
        context.log.error("world '{}' cannot be set aside: {}", name, path.error().text());
        return path.error();
    }
    context.replays.note_set_aside(name);
    context.log.error("world '{}' is set aside as {}", name, *path);
    return {};
}

}  // namespace bitstep::host
