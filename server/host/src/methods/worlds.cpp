// Creating, restoring, commanding, saving and closing a world.
#include <utility>

#include "context.hpp"
#include "crypto.hpp"
#include "methods/bytes.hpp"
#include "methods/methods.hpp"
#include "room/opening.hpp"

namespace bitstep::host {
namespace {

/// The parameters that `world_create` and `world_restore` share.
struct Opening {
    std::string name;
    Pacing pacing = Pacing::realtime;
    std::optional<std::uint32_t> seats;
};

Opening read_opening(json::ObjectReader& params) {
    Opening opening{read_name(params, "world"), read_pacing(params)};
    params.optional("seats", opening.seats, {0, seats_max});
    return opening;
}

Answer host_world(Context& context, const Opening& opening, World world) {
    const std::vector<Seat> occupied = world.seats();
    const RoomSetup setup{
        .name = opening.name,
        .id = random_secret(context.runtime),
        .pacing = opening.pacing,
        .seats = opening.seats.value_or(occupied.empty() ? 0 : occupied.back() + 1),
        .start_tick = world.tick(),
        .awaits_seats = opening.seats.has_value()};
    std::string result = Object{}.tick_and_hash(world.tick(), world.hash()).text();
    if (const Status opened = open_room(context, setup, std::move(world)); !opened) {
        context.counters.disk_failures.add();
        return disk_refusal(opened.error());
    }
    return result;
}

/// Goes on with opening a world on that lane, and frees its name if that fails.
Answer continue_opening(Lane lane, const Call& call, const std::string& name,
                        std::function<Answer()> work) {
    return continue_on(lane, call, [&rooms = call->context().rooms, name, work = std::move(work)] {
        Answer answer = within_memory(work);
        if (!answer) rooms.release(name);
        return answer;
    });
}

/// Holds the name, makes the world on a worker, and then its files on the disk's lane.
Answer open_world(const Call& call, const Opening& opening, std::function<Outcome<World>()> make) {
    if (const Outcome<void> held = call->context().rooms.reserve(opening.name); !held)
        return held.error();
    auto make_and_host = [call, opening, make = std::move(make)]() -> Answer {
        Outcome<World> made = make();
        if (!made) return made.error();
        auto host = [call, opening, world = *std::move(made)]() mutable {
            return host_world(call->context(), opening, std::move(world));
        };
        return continue_opening(Lane::disk, call, opening.name, std::move(host));
    };
    return continue_opening(Lane::work, call, opening.name, std::move(make_and_host));
}

Outcome<World> load_scene(const json::Tree& tree, const Games& games) {
    Scene scene;
    const Status read = json::read(tree, scene, {.games = &games});
    auto world = read ? World::create(games, scene) : read.error();
    if (!world) return json::invalid_params(world.error().within("/scene"));
    return *std::move(world);
}

/// The upload is a snapshot or, with a `tick`, may be a replay.
Outcome<World> load_upload(const Call& call, const Piece& piece, std::optional<Tick> tick) {
    constexpr std::string_view what = "the uploaded data";
    Outcome<Bytes> bytes = piece.complete(call);
    if (!bytes) return bytes.error();
    if (tick && is_replay(*bytes)) {
        const MemoryFile source{*std::move(bytes)};
        const auto player = Player::open(source, call->context().games, tick);
        if (!player) return file_refusal(what, player.error());
        return player->world();
    }
    auto world = open_snapshot(*bytes, call->context().games);
    if (!world) return file_refusal(what, world.error());
    if (tick && *tick != world->tick()) {
        return refusal("unknown_tick", "{}: holds only tick {}", what, world->tick());
    }
    return *std::move(world);
}

Outcome<World> load_stored(Context& context, const std::string& path, std::optional<Tick> tick) {
    const auto archive = Archive::open(context, path);
    if (!archive) return archive.error();
    const Outcome<Moment> moment = (*archive)->seek(tick);
    if (!moment) return moment.error();
    return moment->world;
}

Answer write_save(Context& context, const std::string& path, const World& world) {
    if (const Status saved = context.folder.replace(path, save_snapshot(world)); !saved) {
        context.counters.disk_failures.add();
        context.log.error("cannot save {}", saved.error().text());
        return disk_refusal(saved.error());
    }
    return Object{}.tick_and_hash(world.tick(), world.hash()).field("path", path).text();
}

}  // namespace

Answer world_create(const Call& call) {
    const Opening opening = read_opening(call->params());
    const json::Tree* scene = call->params().take_required("scene");
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    return open_world(call, opening, [scene, &games = call->context().games] {
        return load_scene(*scene, games);
    });
}

Answer world_restore(const Call& call) {
    const Opening opening = read_opening(call->params());
    const Piece piece = Piece::read(call->params());
    std::optional<std::string> path;
    std::optional<Tick> tick;
    call->params().optional("path", path);
    call->params().optional("tick", tick);
    const bool is_save = !piece.data && !path;
    if (is_save) path = DataFolder::save_path(read_name(call->params(), "name"));
    const bool has_both = !is_save && call->params().take("name") != nullptr;
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    if (has_both && piece.data) {
        return bad_parameter("name", "expected a save's name or data, not both");
    }
    if (has_both || (piece.data && path)) {
        return bad_parameter("path", "expected only one of a save's name, a path and data");
    }
    return open_world(call, opening, [call, piece, path, tick, is_save] {
        if (!path) return load_upload(call, piece, tick);
        return is_save && !tick ? load_save(call->context(), *path)
                                : load_stored(call->context(), *path, tick);
    });
}

Answer world_command(const Call& call, Room& room) {
    std::vector<Command> commands;
    call->params().set_game(room.game());
    call->params().required("commands", commands);
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    for (std::size_t index = 0; index < commands.size(); ++index) {
        if (const Status valid = check(commands[index], room.game()); !valid) {
            return json::invalid_params(valid.error().within(fmt::format("/commands/{}", index)));
        }
    }
    if (const Outcome<void> running = room.check_running(); !running) return running.error();

    const Outcome<Tick> tick =
        room.queue_commands(std::move(commands), call->exchange().request_bytes());
    if (!tick) return tick.error();
    return Object{}.field("tick", *tick).text();
}

Answer world_save(const Call& call, Room& room) {
    const std::string path = DataFolder::save_path(read_name(call->params(), "name"));
    if (const Outcome<void> params = check_params(call); !params) return params.error();

    if (!room.is_whole()) {
        return refusal("limit", "world '{}' could not go back to tick {}, which is in its replay",
                       room.name(), room.tick());
    }

    // Only the copy is made on the tick's path.
    room.post_to_disk([call, path, world = room.world()] {
        conclude(call, [&] { return write_save(call->context(), path, world); });
    });
    return later();
}

Answer world_close(const Call& call, Room& room) {
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    after_catching_up(call, room, [call, &room] {
        if (room.is_gone()) return call->finish(room.check_running().error());
        const std::string result = Object{}
                                       .tick_and_hash(room.tick(), room.hash())
                                       .field("path", room.replay_path())
                                       .field("result", room.result())
                                       .unless_empty("fault", room.world().fault().view())
                                       .text();
        room.close([call, result](const Status& closed) {
            call->finish(closed ? Answer{result} : disk_refusal(closed.error()));
        });
    });
    return later();
}

}  // namespace bitstep::host
