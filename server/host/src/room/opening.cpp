#include "room/opening.hpp"

#include <utility>

#include "context.hpp"
#include "room/room.hpp"

namespace bitstep::host {
namespace {

struct Recovered {
    WorldFile file;
    Recording::Owner recording;
};

Status recover_world(Context& context, const std::string& name, std::vector<Recovered>& worlds) {
    auto file = read_world_file(context.folder, name);
    if (!file) return file.error();
    auto resumed = Recording::resume(context, name, file->replay);
    if (!resumed) return resumed.error();
    // The last server was killed while it closed this world.
    if (!*resumed) return context.folder.remove(DataFolder::world_path(name));

    Recording& recording = **resumed;
    if (recording.path() != file->replay) {
        file->replay = recording.path();
        // The new replay stays, since the file may name it even though writing that failed.
        if (Status written = write_world_file(context.folder, *file); !written) {
            context.folder.mark_in_use(recording.path(), false);
            return written;
        }
        context.log.info("world '{}' has another version of its game, and so a new replay", name);
    }
    context.log.info("resumed world '{}' at tick {}: {}", name, recording.match().world().tick(),
                     recording.path());
    worlds.push_back({*std::move(file), *std::move(resumed)});
    return {};
}

void set_aside(Context& context, const std::string& name, const Error& cause) {
    context.log.error("world '{}' cannot resume: {}", name, cause.text());
    if (const Result<std::string> path = context.folder.set_aside(name)) {
        context.log.error("world '{}' is set aside as {}", name, *path);
    } else {
        context.log.error("world '{}' cannot be set aside: {}", name, path.error().text());
    }
}

}  // namespace

Status open_room(Context& context, const RoomSetup& setup, World world) {
    const std::vector<Tenancy> tenancies = unclaimed_seats(world);
    auto recording = Recording::start(context, setup.name, std::move(world));
    if (!recording) return recording.error();

    const std::string& replay = (*recording)->path();
    if (Status written = write_world_file(context.folder, {setup, replay, tenancies}); !written) {
        // It is there only if the very last step failed.
        (void)context.folder.remove(DataFolder::world_path(setup.name));
        (*recording)->discard();
        return written;
    }
    context.log.info("opened world '{}': {}", setup.name, replay);
    context.folder.prune_replays();
    context.rooms.add(std::make_shared<Room>(context, setup, tenancies, *std::move(recording)));
    return {};
}

void resume_rooms(Context& context, const std::vector<std::string>& names) {
    std::vector<Recovered> worlds;
    for (const std::string& name : names) {
        const Status recovered = recover_world(context, name, worlds);
        if (!recovered) set_aside(context, name, recovered.error());
    }
    // No clock starts until now, or players would time out while other worlds load.
    for (auto& [file, recording] : worlds) {
        context.rooms.add(
            std::make_shared<Room>(context, file.setup, file.tenancies, std::move(recording)));
    }
}

}  // namespace bitstep::host
