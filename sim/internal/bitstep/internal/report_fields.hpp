// The description of a report.
#pragma once

#include "bitstep/internal/fields.hpp"
#include "bitstep/world/report.hpp"

namespace bitstep::internal {

template <>
struct Describe<ColliderRef> {
    static void fields(auto&& visit, auto&... ref) {
        visit(Field{1, "actor", Presence::required}, ref.actor...);
        visit(Field{2, "collider", Presence::required}, ref.collider...);
        visit(Field{3, "channel", Presence::required}, ref.channel...);
    }
};

template <>
struct Describe<Manifold> {
    static void fields(auto&& visit, auto&... manifold) {
        visit(Field{1, "normal", Presence::required}, manifold.normal...);
        visit(Field{2, "depth", Presence::required}, manifold.depth...);
        visit(Field{3, "point", Presence::required}, manifold.point...);
    }
};

template <>
struct Describe<Pair> {
    static void fields(auto&& visit, auto&... pair) {
        visit(Field{1, "a", Presence::required}, pair.a...);
        visit(Field{2, "b", Presence::required}, pair.b...);
    }
};

template <>
struct Describe<Hit> {
    static constexpr std::string_view name = "hit";
    static void fields(auto&& visit, auto&... hit) {
        Describe<Pair>::fields(visit, hit...);
        visit(Field{3, "manifold", Presence::flattened}, hit.manifold...);
    }
};

template <>
struct Describe<OverlapBegin> : Describe<Pair> {
    static constexpr std::string_view name = "overlap_begin";
};

template <>
struct Names<EndReason> {
    static constexpr std::array<std::string_view, 3> names{"separated", "destroyed", "closed"};
};

template <>
struct Describe<OverlapEnd> {
    static constexpr std::string_view name = "overlap_end";
    static void fields(auto&& visit, auto&... end) {
        Describe<Pair>::fields(visit, end...);
        visit(Field{3, "reason", Presence::required}, end.reason...);
    }
};

template <>
struct Describe<CommandFailed> {
    static constexpr std::string_view name = "command_failed";
    static void fields(auto&& visit, auto&... failed) {
        visit(
            Field{.tag = 1, .name = "message", .presence = Presence::required, .is_wording = true},
            failed.message...);
    }
};

template <>
struct Describe<GameEvent> {
    static constexpr std::string_view name = "game";
    static void fields(auto&& visit, auto&... event) {
        visit(Field{1, "name", Presence::required}, event.name...);
        visit(Field{2, "data", Presence::always}, event.data...);
    }
};

template <>
struct Choice<Event> {
    static constexpr std::string_view key = "type";
};

template <>
struct Describe<Report> {
    static void fields(auto&& visit, auto&... report) {
        visit(Field{1, "tick", Presence::required}, report.tick...);
        visit(Field{2, "events", Presence::always}, report.events...);
        visit(Field{3, "spawned"}, report.spawned...);
        visit(Field{4, "removed"}, report.removed...);
        visit(Field{5, "result"}, report.result...);
        visit(Field{6, "closed"}, report.closed...);
        visit(Field{.tag = 7, .name = "fault", .is_wording = true}, report.fault...);
    }
};

}  // namespace bitstep::internal

namespace bitstep {

/// The report hash that a replay stores, as docs/reference/snapshot-format.md specifies.
[[nodiscard]] std::uint64_t hash_of(const Report& report);

}  // namespace bitstep
