#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "bitstep/result.hpp"
#include "bitstep/world/frame.hpp"
#include "bitstep/world/report.hpp"
#include "bitstep/world/timer.hpp"
#include "bitstep/world/variable.hpp"

namespace bitstep {

class World;

/// A seat's input as one tick sees it. Each mask has one bit a button.
struct Controls {
    /// Down at any time in this tick, even if a later input of the same tick released it.
    std::uint32_t buttons = 0;
    /// Went down, or came up, in this tick.
    std::uint32_t pressed = 0;
    std::uint32_t released = 0;
    Axes axes{};
};

struct Declaration {
    Text name;
    ValueType type;
};

struct ActionDeclaration {
    Text name;
    std::vector<Declaration> args;
};

/// Everything that a game declared, each list in the order of declaration.
struct Schema {
    std::vector<Declaration> world_vars;
    std::vector<Declaration> seat_vars;
    std::vector<Declaration> actor_vars;
    /// The seat variables that a join's `data` may set.
    std::vector<Declaration> join_data;
    std::vector<ActionDeclaration> actions;
};

/// A variable as an earlier version of a game saved it. See `Game::upgrade`.
struct SavedVar {
    /// The version of the game that saved it.
    std::uint32_t version = 0;
    Scope scope = Scope::world;
    Text name;
    Value value;
};

/// What `bitstep demo` needs to show a game.
struct Demo {
    /// A scene as JSON text.
    std::string_view scene;
    std::uint32_t seats = 0;
};

/// A game's rules: hooks, and declarations of the variables that they use.
///
/// A game holds no state of its own, which is why its hooks are const. One object serves every
/// world on every thread, so store anything that must last in a variable. A hook that throws faults
/// its world.
class Game {
public:
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    virtual ~Game() = default;

    [[nodiscard]] const Text& name() const { return name_; }
    /// Raise it whenever the same frames would give other results.
    [[nodiscard]] std::uint32_t version() const { return version_; }
    [[nodiscard]] const Schema& schema() const { return schema_; }

    /// Once, when a scene has loaded, and never after a restore. Its events are not reported.
    virtual void on_start(World& /*world*/) const {}

    // The hooks of a tick, in their order. The first four also run while the world is paused.

    virtual void on_join(World& /*world*/, Seat /*seat*/) const {}
    /// The seat's variables are cleared after this.
    virtual void on_leave(World& /*world*/, const Leave& /*leave*/) const {}
    /// Every tick, for each seat that has joined or has been given input.
    virtual void control(World& /*world*/, Seat /*seat*/, const Controls& /*controls*/) const {}
    virtual void on_action(World& /*world*/, Seat /*seat*/, const Action& /*action*/) const {}
    /// For each living actor that has a variable set, unless `tick_actors_with` narrows that.
    virtual void tick_actor(World& /*world*/, ActorId /*id*/) const {}
    virtual void on_timer(World& /*world*/, const Timer& /*timer*/) const {}
    /// An earlier handler may have moved or destroyed either side.
    virtual void on_hit(World& /*world*/, const Hit& /*hit*/) const {}
    virtual void on_overlap_begin(World& /*world*/, const OverlapBegin& /*begin*/) const {}
    virtual void on_overlap_end(World& /*world*/, const OverlapEnd& /*end*/) const {}
    virtual void tick_mode(World& /*world*/) const {}

    /// Called while a snapshot of an earlier version loads, for each variable that is set in it,
    /// those of templates included. Change the name to rename it, change the value to convert it,
    /// or empty the value to drop it. What is left must fit this version's declarations.
    virtual void upgrade(SavedVar& /*var*/) const {}

    // These two are not part of a tick, and change no result.

    [[nodiscard]] virtual std::optional<Demo> demo() const { return std::nullopt; }
    /// What a computer player in that seat would send next.
    [[nodiscard]] virtual Input bot(const World& /*world*/, Seat seat) const {
        return {.seat = seat};
    }

protected:
    /// The name is stored in every snapshot and replay, and must not be empty.
    Game(Text name, std::uint32_t version);

    // Call the rest from member initialisers or the constructor. Names are unique in their scope.

    template <class T>
    WorldVar<T> world_var(const Text& name, const VarOptions<T>& options = {}) {
        return declare<Scope::world>(schema_.world_vars, name, options);
    }
    template <class T>
    SeatVar<T> seat_var(const Text& name, const VarOptions<T>& options = {}) {
        return declare<Scope::seat>(schema_.seat_vars, name, options);
    }
    /// A seat variable that a joining player may set, such as a display name.
    template <class T>
    SeatVar<T> join_var(const Text& name, const VarOptions<T>& options = {}) {
        declare<Scope::seat>(schema_.join_data, name, options);
        return seat_var(name, options);
    }
    template <class T>
    ActorVar<T> actor_var(const Text& name, const VarOptions<T>& options = {}) {
        return declare<Scope::actor>(schema_.actor_vars, name, options);
    }

    /// Declares an action, and returns its name.
    Text action(const Text& name);
    template <class T>
    ActionArg<T> action_arg(const Text& action_name, const Text& name,
                            const VarOptions<T>& options = {}) {
        return declare<Scope::action>(args_of(action_name), name, options);
    }

    /// Restricts `tick_actor` to actors that have one of the variables passed to this function.
    template <class T>
    void tick_actors_with(const ActorVar<T>& var) {
        ticking_vars_.push_back(index_of(var.key_));
    }

    /// Adds a component system: `run` is called for each living actor that has `var`, by ascending
    /// id. Systems run after the actors' ticks, in the order in which they were added.
    template <class T, class Derived>
    void add_system(const ActorVar<T>& var, void (Derived::*run)(World&, ActorId) const) {
        systems_.push_back({index_of(var.key_), [this, run](World& world, ActorId id) {
                                (static_cast<const Derived*>(this)->*run)(world, id);
                            }});
    }

private:
    friend struct GameAccess;

    struct System {
        std::uint32_t var;
        std::function<void(World&, ActorId)> run;
    };

    template <Scope scope, class T>
    Var<scope, T> declare(std::vector<Declaration>& list, const Text& name,
                          const VarOptions<T>& options) {
        const ValueType type{detail::kind_of<T>(), detail::is_list<T>, options.choices};
        return {{this, append(list, {name, type})}, name, options};
    }
    static std::uint32_t append(std::vector<Declaration>& list, Declaration declaration);
    [[nodiscard]] std::uint32_t index_of(detail::VarKey key) const {
        const bool handle_is_of_this_game = key.game == this;
        BITSTEP_ASSERT(handle_is_of_this_game);
        return key.index;
    }
    std::vector<Declaration>& args_of(const Text& action_name);

    Text name_;
    std::uint32_t version_;
    Schema schema_;
    std::vector<std::uint32_t> ticking_vars_;
    std::vector<System> systems_;
    /// Whether it was loaded at run time, and so is an `internal::LoadedGame`.
    bool is_loaded_ = false;
};

/// The games that a program knows, with any number of versions of each. They must outlive their
/// worlds.
using Games = std::vector<const Game*>;

/// The one shared object of a game's class.
template <class G>
const G& game() {
    static const G instance;
    return instance;
}

template <class... G>
Games games() {
    return {&game<G>()...};
}

/// The highest version of the game with that name, or an error that lists the known games.
Result<const Game*> find_game(const Games& known, std::string_view name);
/// Exactly that version, or an error that lists the known games or versions.
Result<const Game*> find_game(const Games& known, std::string_view name, std::uint32_t version);

/// The highest version of each game, in the order in which the names first appear.
[[nodiscard]] Games latest_games(const Games& known);

}  // namespace bitstep

/// `BITSTEP_GAME(Race)`, after the class, names the game that `bitstep build` makes a module of. In
/// a linked build it does nothing.
#ifdef BITSTEP_GUEST
#include "bitstep/guest/entry.hpp"
#else
#define BITSTEP_GAME(...) static_assert(std::is_base_of_v<::bitstep::Game, __VA_ARGS__>);
#endif
