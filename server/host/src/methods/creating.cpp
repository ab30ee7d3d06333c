// Creating and restoring a world.
#include <utility>

#include "bitstep/internal/scene_warnings.hpp"
#include "context.hpp"
#include "crypto.hpp"
#include "methods/chunks.hpp"
#include "methods/methods.hpp"
#include "room/opening.hpp"

namespace bitstep::host {
namespace {

/// Likely mistakes in a scene. A restored world has no scene, and so no list.
using Warnings = std::optional<std::vector<std::string>>;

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

RpcAnswer host_world(HostContext& context, const Opening& opening, World world,
                     const Warnings& warnings) {
    const std::vector<Seat> occupied = world.seats();
    const RoomSetup setup{
        .name = opening.name,
        .id = random_secret(context.runtime),
        .pacing = opening.pacing,
        .seats = opening.seats.value_or(occupied.empty() ? 0 : occupied.back() + 1),
        .start_tick = world.tick(),
        .awaits_seats = opening.seats.has_value()};
    std::string result = ObjectBuilder{}
                             .tick_and_hash(world.tick(), world.hash())
                             .unless_empty("module", module_hex(world.game()))
                             .field("warnings", warnings)
                             .text();
    if (const Status opened = open_room(context, setup, std::move(world)); !opened) {
        context.counters.disk_failures.add();
        return disk_refusal(opened.error());
    }
    return result;
}

/// Runs a step of opening a world. If the step fails, this frees the world's name and replies.
void post_step(Pool pool, const Call& call, const std::string& name,
               std::function<RpcResult<void>()> step) {
    call->context().runtime.post(pool, [call, name, step = std::move(step)] {
        const RpcResult<void> done = within_memory(step);
        if (done) return;
        call->context().rooms.release(name);
        call->reply(done.error());
    });
}

/// Reserves the name, makes the world on a worker, and then writes its files on the disk's pool.
void open_world(const Call& call, const Opening& opening,
                std::function<RpcResult<World>(Warnings&)> make) {
    if (refuses(call, call->context().rooms.reserve(opening.name))) return;
    post_step(Pool::work, call, opening.name,
              [call, opening, make = std::move(make)]() -> RpcResult<void> {
                  Warnings warnings;
                  RpcResult<World> made = make(warnings);
                  if (!made) return made.error();
                  auto host = [call, opening, warnings,
                               world = *std::move(made)]() mutable -> RpcResult<void> {
                      const RpcAnswer answer =
                          host_world(call->context(), opening, std::move(world), warnings);
                      if (!answer) return answer.error();
                      // The room now holds the name, so a failure to reply must not free it.
                      (void)within_memory([&] { call->reply(answer); });
                      return {};
                  };
                  post_step(Pool::disk, call, opening.name, std::move(host));
                  return {};
              });
}

RpcResult<World> load_scene(const json::Tree& tree, const Games& games, Warnings& warnings) {
    Scene scene;
    const Status read = json::read(tree, scene, {.games = &games});
    auto world = read ? World::create(games, scene) : read.error();
    if (!world) return json::invalid_params(world.error().within("/scene"));
    warnings = json::scene_warnings(tree, scene);
    return *std::move(world);
}

/// The upload is a snapshot or, with a `tick`, may be a replay.
RpcResult<World> load_upload(const Call& call, const UploadChunk& chunk, std::optional<Tick> tick) {
    constexpr std::string_view what = "the uploaded data";
    auto upload = chunk.complete(call);
    if (!upload) return upload.error();
    if (tick && is_replay(upload->bytes)) {
        const MemoryFile source{std::move(upload->bytes)};
        const auto player = Player::open(source, call->context().games.finder(), tick);
        if (!player) return file_refusal(what, player.error());
        return player->world();
    }
    auto world = open_snapshot(upload->bytes, call->context().games.finder());
    if (!world) return file_refusal(what, world.error());
    if (tick && *tick != world->tick()) {
        return refusal("unknown_tick", "{}: holds only tick {}", what, world->tick());
    }
    return *std::move(world);
}

RpcResult<World> load_stored(HostContext& context, const std::string& path,
                             std::optional<Tick> tick) {
    const auto cursor = ReplayCursor::open(context, path);
    if (!cursor) return cursor.error();
    const RpcResult<TickView> view = (*cursor)->seek(tick);
    if (!view) return view.error();
    return view->world;
}

/// The same state under the game that a new world of its game's name would get.
RpcResult<World> with_latest_game(HostContext& context, const World& world) {
    const std::shared_ptr<const GameCatalog> catalog = context.games.catalog();
    const Result<const Game*> latest = find_game(catalog->games(), world.game().name().view());
    if (!latest) return refusal("unknown_game", "{}", latest.error().text());
    Result<World> upgraded = load_snapshot(save_snapshot_without_module(world), {*latest});
    if (!upgraded) return refusal("bad_file", "{}", upgraded.error().text());
    return *std::move(upgraded);
}

}  // namespace

void world_create(const Call& call) {
    const Opening opening = read_opening(call->params());
    const json::Tree* scene = call->params().take_required("scene");
    if (refuses_params(call)) return;
    open_world(call, opening,
               [scene, catalog = call->context().games.catalog()](Warnings& warnings) {
                   return load_scene(*scene, catalog->games(), warnings);
               });
}

void world_restore(const Call& call) {
    const Opening opening = read_opening(call->params());
    const UploadChunk chunk = UploadChunk::read(call->params());
    std::optional<std::string> path;
    std::optional<Tick> tick;
    call->params().optional("path", path);
    call->params().optional("tick", tick);
    bool upgrades = false;
    call->params().optional("upgrade", upgrades);
    const bool is_save = !chunk.data && !path;
    if (is_save) path = DataFolder::save_path(read_name(call->params(), "name"));
    const bool has_both = !is_save && call->params().take("name") != nullptr;
    if (refuses_params(call)) return;
    if (has_both && chunk.data) {
        return call->reply(bad_parameter("name", "expected a save's name or data, not both"));
    }
    if (has_both || (chunk.data && path)) {
        return call->reply(
            bad_parameter("path", "expected only one of a save's name, a path and data"));
    }
    const auto load = [call, chunk, path, tick, is_save] {
        if (!path) return load_upload(call, chunk, tick);
        return is_save && !tick ? load_save(call->context(), *path)
                                : load_stored(call->context(), *path, tick);
    };
    open_world(call, opening, [call, load, upgrades](Warnings& /*none*/) {
        RpcResult<World> world = load();
        if (world && upgrades) return with_latest_game(call->context(), *world);
        return world;
    });
}

}  // namespace bitstep::host
