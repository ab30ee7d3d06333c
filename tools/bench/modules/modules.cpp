// What running a game as WebAssembly costs, beside Lua and beside linking it.
#include "bitstep/modules.hpp"

#include <fstream>
#include <iterator>
#include <lua.hpp>

#include "benchmark.hpp"
#include "bitstep/games.hpp"
#include "bitstep/json.hpp"
#include "bitstep/replays/match.hpp"
#include "bitstep_library.hpp"
#include "walkers.hpp"

namespace bitstep::bench {
namespace {

constexpr int module_rounds = 15;

std::shared_ptr<const Game> built_game(const std::string& path) {
    std::ifstream file{BITSTEP_BINARY_DIR "/" + path, std::ios::binary};
    const std::string bytes{std::istreambuf_iterator<char>{file}, {}};
    return required(load_game(std::as_bytes(std::span{bytes})));
}

// Lua's shifts are logical, so the signed one is a floor division.
constexpr const char* walkers_script = R"(
local position, get_seed, set_seed, move_by = ...
return function(id)
    local x, y, z = position(id)
    local seed = (get_seed(id) * 1103515245 + 12345) & 0x7fffffff
    x = (seed & 1023) - 512 - x // 4096
    y = ((seed >> 10) & 1023) - 512 - y // 4096
    z = ((seed >> 20) & 1023) - 512 - z // 4096
    if x > 400 then x = 400 elseif x < -400 then x = -400 end
    if y > 400 then y = 400 elseif y < -400 then y = -400 end
    if z > 400 then z = 400 elseif z < -400 then z = -400 end
    set_seed(id, seed)
    move_by(id, x, y, z)
end)";

/// `Walkers` with its hook in Lua, under a count hook such as a budget needs.
class LuaWalkers final : public Walkers {
public:
    LuaWalkers() {
        *static_cast<LuaWalkers**>(lua_getextraspace(lua_.get())) = this;
        lua_sethook(
            lua_.get(), [](lua_State* /*lua*/, lua_Debug* /*event*/) {}, LUA_MASKCOUNT, 1000);
        BITSTEP_ASSERT(luaL_loadstring(lua_.get(), walkers_script) == LUA_OK);
        for (const lua_CFunction function : {position, get_seed, set_seed, move_by}) {
            lua_pushcfunction(lua_.get(), function);
        }
        lua_call(lua_.get(), 4, 1);
    }

    void tick_actor(World& world, ActorId id) const override {
        world_ = &world;
        lua_pushvalue(lua_.get(), 1);
        lua_pushinteger(lua_.get(), number(id));
        BITSTEP_ASSERT(lua_pcall(lua_.get(), 1, 0, 0) == LUA_OK);
    }

private:
    static const LuaWalkers& of(lua_State* lua) {
        return **static_cast<LuaWalkers**>(lua_getextraspace(lua));
    }
    static ActorId id_in(lua_State* lua) { return static_cast<ActorId>(luaL_checkinteger(lua, 1)); }

    static int position(lua_State* lua) {
        const Vec3 at = of(lua).world_->position(id_in(lua));
        for (const Fixed part : {at.x, at.y, at.z}) lua_pushinteger(lua, part.raw());
        return 3;
    }
    static int get_seed(lua_State* lua) {
        lua_pushinteger(lua, of(lua).world_->get(id_in(lua), of(lua).seed_var()));
        return 1;
    }
    static int set_seed(lua_State* lua) {
        of(lua).world_->set(id_in(lua), of(lua).seed_var(), luaL_checkinteger(lua, 2));
        return 0;
    }
    static int move_by(lua_State* lua) {
        const auto part = [lua](int index) {
            return Fixed::from_raw(luaL_checkinteger(lua, index));
        };
        of(lua).world_->move_by(id_in(lua), {part(2), part(3), part(4)});
        return 0;
    }

    std::unique_ptr<lua_State, void (*)(lua_State*)> lua_{luaL_newstate(), lua_close};
    mutable World* world_ = nullptr;
};

// Each time includes the engine's own share of the tick, which is the same for all three.
BenchmarkResult wasm_hook(const Competitors& /*competitors*/) {
    constexpr int walkers = 2000;
    constexpr int ticks = 20;
    Scene scene;
    for (int seed = 0; seed < walkers; ++seed) scene.actors.push_back({.vars = {{"seed", seed}}});
    const LuaWalkers in_lua;
    World lua = required(World::create(in_lua, scene));
    World wasm = required(World::create(*built_game("tools/bench/modules/walkers.wasm"), scene));
    World linked = required(World::create(game<Walkers>(), scene));
    const auto hook_ns = [](World& world) -> Round {
        return [&world] {
            const double total = cpu_ms([&world] {
                for (int tick = 0; tick < ticks; ++tick) required(world.step());
            });
            return total * 1e6 / (walkers * ticks);
        };
    };
    const std::vector<Costs> times =
        warm_up_and_interleave(module_rounds, {hook_ns(lua), hook_ns(wasm), hook_ns(linked)});
    const bool agree = lua.hash() == linked.hash() && wasm.hash() == linked.hash();
    return {.ratio = median_ratio(times[0], times[1]),
            .competitor = "Lua 5.4",
            .metrics = {{"lua_ns", median(times[0])},
                        {"wasm_ns", median(times[1])},
                        {"linked_ns", median(times[2])},
                        {"fuel", static_cast<double>(fuel_used(wasm)) / walkers}},
            .invalid_reason = agree ? "" : "the three games disagree"};
}

/// The frames of a match between the demo's bots, up to its result.
std::vector<Frame> bot_frames(const Game& game, const Scene& scene) {
    constexpr std::size_t ticks_max = 1800;
    World world = required(World::create(game, scene));
    std::vector<Frame> frames;
    while (!world.result() && frames.size() < ticks_max) {
        Frame& frame = frames.emplace_back();
        for (Seat seat = 0; seat < game.demo().value_or(Demo{}).seats; ++seat) {
            if (world.tick() == 0) frame.joins.push_back({seat});
            frame.inputs.push_back(game.bot(world, seat));
        }
        required(world.step(frame));
    }
    return frames;
}

BenchmarkResult wasm_tick(const Competitors& /*competitors*/) {
    const std::shared_ptr<const Game> module = built_game("games/arena.wasm");
    const Game& linked = arena_game();
    const Scene scene = required(json::read_scene(linked.demo().value_or(Demo{}).scene, {&linked}));
    const std::vector<Frame> frames = bot_frames(linked, scene);
    std::array<std::uint64_t, 2> hashes{};
    const auto tick_us = [&](const Game& game, std::uint64_t& hash) -> Round {
        return [&] {
            MemoryFile replay;
            Match match = required(Match::record(required(World::create(game, scene)), replay));
            const double total = cpu_ms([&] {
                for (const Frame& frame : frames) required(match.step(frame));
            });
            hash = match.hash();
            return total * 1e3 / static_cast<double>(frames.size());
        };
    };
    const std::vector<Costs> times = warm_up_and_interleave(
        module_rounds, {tick_us(linked, hashes[0]), tick_us(*module, hashes[1])});
    return {.ratio = median_ratio(times[0], times[1]),
            .metrics = {{"linked_us", median(times[0])}, {"wasm_us", median(times[1])}},
            .invalid_reason = hashes[0] == hashes[1] ? "" : "the two builds disagree"};
}

}  // namespace

std::vector<Benchmark> module_benchmarks() {
    return {{"wasm-hook", "modules", 1.5, wasm_hook}, {"wasm-tick", "modules", 0.4, wasm_tick}};
}

}  // namespace bitstep::bench
