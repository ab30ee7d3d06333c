// The description of a frame.
#pragma once

#include "bitstep/internal/actor_fields.hpp"
#include "bitstep/world/frame.hpp"

namespace bitstep::internal {

inline constexpr Range seat_numbers{0, seats_max - 1};

template <>
struct Describe<Action> {
    static void fields(auto&& visit, auto&... action) {
        visit(Field{1, "name", Presence::required}, action.name...);
        visit(Field{2, "args"}, action.args...);
    }
};

template <>
struct Describe<Input> {
    static void fields(auto&& visit, auto&... input) {
        visit(Field{1, "seat", Presence::required, seat_numbers}, input.seat...);
        visit(Field{2, "buttons"}, input.buttons...);
        visit(Field{3, "axes", Presence::optional, around_zero(position_max)}, input.axes...);
        visit(Field{4, "actions"}, input.actions...);
    }
};

template <>
struct Describe<Join> {
    static void fields(auto&& visit, auto&... join) {
        visit(Field{1, "seat", Presence::required, seat_numbers}, join.seat...);
        visit(Field{2, "data"}, join.data...);
    }
};

template <>
struct Describe<Leave> {
    static void fields(auto&& visit, auto&... leave) {
        visit(Field{1, "seat", Presence::required, seat_numbers}, leave.seat...);
        visit(Field{2, "reason", Presence::always}, leave.reason...);
    }
};

template <>
struct Describe<command::Spawn> {
    static constexpr std::string_view name = "spawn";
    static void fields(auto&& visit, auto&... spawn) {
        visit(Field{1, "actor", Presence::required}, spawn.actor...);
    }
};

template <>
struct Describe<command::Set> {
    static constexpr std::string_view name = "set";
    static void fields(auto&& visit, auto&... set) {
        visit(Field{1, "actor", Presence::flattened}, set.actor...);
    }
};

template <>
struct Describe<command::Destroy> {
    static constexpr std::string_view name = "destroy";
    static void fields(auto&& visit, auto&... destroy) {
        visit(Field{1, "id", Presence::required}, destroy.id...);
    }
};

template <>
struct Describe<command::SetVars> {
    static constexpr std::string_view name = "set_vars";
    static void fields(auto&& visit, auto&... set) {
        visit(Field{1, "vars", Presence::required}, set.vars...);
    }
};

template <>
struct Describe<command::SetCell> {
    static constexpr std::string_view name = "set_cell";
    static void fields(auto&& visit, auto&... set) {
        visit(Field{1, "x", Presence::required}, set.x...);
        visit(Field{2, "y", Presence::required}, set.y...);
        visit(Field{3, "glyph", Presence::required}, set.glyph...);
    }
};

template <>
struct Describe<command::Pause> {
    static constexpr std::string_view name = "pause";
    static void fields(auto&& /*visit*/, auto&... /*pause*/) {}
};

template <>
struct Describe<command::Resume> {
    static constexpr std::string_view name = "resume";
    static void fields(auto&& /*visit*/, auto&... /*resume*/) {}
};

template <>
struct Choice<Command> {
    static constexpr std::string_view key = "op";
};

template <>
struct Describe<Frame> {
    static void fields(auto&& visit, auto&... frame) {
        visit(Field{1, "tick", Presence::required}, frame.tick...);
        visit(Field{2, "inputs"}, frame.inputs...);
        visit(Field{3, "commands"}, frame.commands...);
        visit(Field{4, "joins"}, frame.joins...);
        visit(Field{5, "leaves"}, frame.leaves...);
    }
};

}  // namespace bitstep::internal
