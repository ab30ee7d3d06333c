#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

#include "bitstep/limits.hpp"
#include "bitstep/result.hpp"
#include "bitstep/world/actor.hpp"
#include "bitstep/world/variable.hpp"

namespace bitstep {

/// A one-shot input that the game declares. Unlike a button, it is never held or repeated.
struct Action {
    Text name;
    Values args;

    template <class T>
    [[nodiscard]] T get(const ActionArg<T>& arg) const {
        return arg.unwrap(args.find(arg.name().view()));
    }
    bool operator==(const Action&) const = default;
};

using Axes = std::array<Fixed, axes_max>;

/// A seat's buttons and axes are held until its next input.
struct Input {
    Seat seat = 0;
    std::uint32_t buttons = 0;
    Axes axes{};
    std::vector<Action> actions;
    bool operator==(const Input&) const = default;
};

struct Join {
    Seat seat = 0;
    /// Initial seat variables. Only those that the game declares with `join_var` are allowed.
    Values data;
    bool operator==(const Join&) const = default;
};

struct Leave {
    Seat seat = 0;
    Text reason;
    bool operator==(const Leave&) const = default;
};

namespace command {

struct Spawn {
    ActorPatch actor;
    bool operator==(const Spawn&) const = default;
};

/// Changes the actor that `actor.id` names.
struct Set {
    ActorPatch actor;
    bool operator==(const Set&) const = default;
};

struct Destroy {
    ActorId id = ActorId::none;
    bool operator==(const Destroy&) const = default;
};

/// Changes world variables. An empty value unsets one.
struct SetVars {
    Values vars;
    bool operator==(const SetVars&) const = default;
};

struct SetCell {
    std::int32_t x = 0;
    std::int32_t y = 0;
    Glyph glyph = 0;
    bool operator==(const SetCell&) const = default;
};

struct Pause {
    bool operator==(const Pause&) const = default;
};

struct Resume {
    bool operator==(const Resume&) const = default;
};

}  // namespace command

/// A later release may add alternatives at the end, so give a visitor a default case.
using Command = std::variant<command::Spawn, command::Set, command::Destroy, command::SetVars,
                             command::SetCell, command::Pause, command::Resume>;

/// Everything that goes into one tick.
struct Frame {
    /// The tick that this frame produces, or 0 for the next tick.
    Tick tick = 0;
    std::vector<Input> inputs;
    std::vector<Command> commands;
    std::vector<Join> joins;
    std::vector<Leave> leaves;
    bool operator==(const Frame&) const = default;
};

/// Refuses input that is invalid in every world of this game, such as a value out of range or an
/// undeclared variable. A problem that depends on the world, such as an unknown id, fails its tick.
Status check(const Frame& frame, const Game& game);
Status check(const Command& command, const Game& game);
Status check(const Input& input, const Game& game);
Status check(const Join& join, const Game& game);

}  // namespace bitstep
