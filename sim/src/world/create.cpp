// Turns a scene into a world.
#include "bitstep/version.hpp"
#include "state/patch.hpp"
#include "state/ranges.hpp"
#include "world/check.hpp"
#include "world/edit.hpp"
#include "world/guard.hpp"
#include "world/setup.hpp"

namespace bitstep {
namespace {

using internal::at;

Status add_scene_actor(WorldState& state, const ActorPatch& patch) {
    if (Status fields = check_patch(patch, *state.game); !fields) return fields;
    Actor actor = instantiate(patch, state.setup->templates);
    if (Status whole = check_patched(actor, patch, Origin::made); !whole) return whole;

    if (actor.id == ActorId::none) {
        if (Result<ActorId> id = spawn_actor(state, std::move(actor)); !id) return id.error();
    } else if (state.roster.find(actor.id) == no_slot) {
        add_actor(state, actor);
    } else {
        return at("id", Error{"an earlier actor has the id " + std::to_string(number(actor.id))});
    }
    if (state.is_faulted()) return Error{state.fault.str()};
    return {};
}

// Before any actor is built, so that the refusal is quick and needs no memory.
Status check_scene_size(const Scene& scene) {
    if (scene.actors.size() > actors_max) return Error{internal::over_limit(actors_max, "actors")};
    if (scene.templates.empty()) return {};
    Bulk total;
    return internal::check_each(scene.actors, [&](const ActorPatch& patch) {
        total = total + bulk_of(patch, scene.templates);
        return check_bulk(total);
    });
}

Status load_scene(WorldState& state, const Scene& scene) {
    Status status = load_setup(
        state, {scene.tick_rate, scene.max_pairs, scene.templates, scene.solids}, scene.map);
    // In this order, since only a checked template is known to hold nothing that goes uncounted.
    if (status) status = at("actors", check_scene_size(scene));
    if (!status) return status;

    status = check_values(scene.vars, state.game->schema().world_vars, Unsetting::allowed);
    if (!status) return at("vars", status);
    merge_values(state.match.vars, scene.vars);
    state.counters.random = scene.seed;

    const auto add = [&state](const ActorPatch& patch) { return add_scene_actor(state, patch); };
    return at("actors", internal::check_each(scene.actors, add));
}

}  // namespace

Result<World> World::create(const Game& game, const Scene& scene) {
    World world = WorldAccess::empty(game, rules_version);
    WorldState& state = *world.state_;
    if (Status loaded = load_scene(state, scene); !loaded) return loaded.error();
    run_hooks(state, [&] { game.on_start(world); });
    if (state.is_faulted()) return Error{"the game cannot start: " + state.fault.str()};
    return world;
}

Result<World> World::create(const Games& known, const Scene& scene) {
    const Result<const Game*> game = find_game(known, scene.game.view());
    if (!game) return game.error().within("/game");
    return create(**game, scene);
}

}  // namespace bitstep
