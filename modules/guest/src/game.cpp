// The game's declarations, and the exports that call its hooks. The host checks the declarations.
#include <algorithm>

#include "call.hpp"

extern "C" void bitstep_game_entry(bitstep::guest::Entry* entry);

namespace bitstep {

Game::Game(Text name, std::uint32_t version) : name_(std::move(name)), version_(version) {}

Text Game::action(const Text& name) {
    schema_.actions.push_back({name, {}});
    return name;
}

std::uint32_t Game::append(std::vector<Declaration>& list, Declaration declaration) {
    list.push_back(std::move(declaration));
    return list.size() - 1;
}

std::vector<Declaration>& Game::args_of(const Text& action_name) {
    const auto declared = std::ranges::find(schema_.actions, action_name, &ActionDeclaration::name);
    BITSTEP_ASSERT(declared != schema_.actions.end());
    return declared->args;
}

struct GameAccess {
    static const auto& systems(const Game& game) { return game.systems_; }
    static const auto& ticking_vars(const Game& game) { return game.ticking_vars_; }
};

// The state is in the host.
struct World::State {};
World::World(std::unique_ptr<State> state) : state_(std::move(state)) {}
World::~World() = default;

struct WorldAccess {
    static inline World world{nullptr};
};

namespace guest {
namespace {

struct DeclaredDemo {
    Text scene;
    std::uint32_t seats;
};

struct DeclaredGame {
    Text name;
    std::uint32_t version;
    std::uint32_t skipped_hooks;
    Schema schema;
    std::vector<std::uint32_t> ticking_vars;
    std::vector<std::uint32_t> systems;
    std::optional<DeclaredDemo> demo;
};

constexpr World& hook_world = WorldAccess::world;

}  // namespace

BS_EXPORT(bitstep_1_declare) const bs_game* declare() {
    Entry entry{};
    bitstep_game_entry(&entry);
    const Game& game = *(the_game = entry.game);
    static DeclaredGame declared{game.name(), game.version(), entry.skipped_hooks, game.schema(),
                                 GameAccess::ticking_vars(game)};
    for (const auto& system : GameAccess::systems(game)) declared.systems.push_back(system.var);
    if (const std::optional<Demo> demo = game.demo()) declared.demo = {demo->scene, demo->seats};
    return to_c<const bs_game*>(declared);
}

BS_EXPORT(on_start) void on_start() {
    the_game->on_start(hook_world);
}

BS_EXPORT(on_join) void on_join(Seat seat) {
    the_game->on_join(hook_world, seat);
}

BS_EXPORT(on_leave) void on_leave(const bs_leave* leave) {
    the_game->on_leave(hook_world, from_c<Leave>(leave));
}

BS_EXPORT(control) void control(Seat seat, const bs_controls* controls) {
    the_game->control(hook_world, seat, from_c<Controls>(controls));
}

BS_EXPORT(on_action) void on_action(Seat seat, const bs_action* action) {
    the_game->on_action(hook_world, seat, from_c<Action>(action));
}

BS_EXPORT(tick_actor) void tick_actor(ActorId id) {
    the_game->tick_actor(hook_world, id);
}

BS_EXPORT(run_system) void run_system(std::uint32_t system, ActorId id) {
    GameAccess::systems(*the_game)[system].run(hook_world, id);
}

BS_EXPORT(on_timer) void on_timer(const bs_timer* timer) {
    the_game->on_timer(hook_world, from_c<Timer>(timer));
}

BS_EXPORT(on_hit) void on_hit(const bs_hit* hit) {
    the_game->on_hit(hook_world, from_c<Hit>(hit));
}

BS_EXPORT(on_overlap_begin) void on_overlap_begin(const bs_pair* begin) {
    the_game->on_overlap_begin(hook_world, from_c<OverlapBegin>(begin));
}

BS_EXPORT(on_overlap_end) void on_overlap_end(const bs_overlap_end* end) {
    the_game->on_overlap_end(hook_world, from_c<OverlapEnd>(end));
}

BS_EXPORT(tick_mode) void tick_mode() {
    the_game->tick_mode(hook_world);
}

BS_EXPORT(upgrade) void upgrade(bs_saved_var* var) {
    the_game->upgrade(const_cast<SavedVar&>(from_c<SavedVar>(var)));
}

BS_EXPORT(bot) void bot(bs_input* input) {
    static_assert(has_layout_of<bs_input, Input>);
    const Seat seat = input->seat;
    ::new (input) Input(the_game->bot(hook_world, seat));
}

}  // namespace guest
}  // namespace bitstep
