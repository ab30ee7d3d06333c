#include "methods/dispatch.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "context.hpp"
#include "methods/methods.hpp"
#include "store/paths.hpp"

namespace bitstep::host {
namespace {

enum class Needs : std::uint8_t {
    nothing,
    /// A server that does more than view a file.
    writing,
    /// A connection that can take notifications.
    stream
};

struct Method {
    std::string_view name;
    /// The least that the caller must be.
    Role role;
    Answer (*run)(const Call&);
    Needs needs = Needs::nothing;
};

template <Answer (*method)(const Call&, Room&)>
Answer in_room(const Call& call) {
    if (const auto& plain = call->exchange().plain_input())
        return enter_room(call, plain->world, method);

    const std::string name = read_name(call->params(), "world");
    // The other parameters are read in the room, which knows the game.
    if (!is_valid_name(name)) return json::invalid_params(call->params().status().error());
    return enter_room(call, name, method);
}

/// The most frequent come first.
constexpr std::array methods{
    Method{"input", Role::player, in_room<input>},
    Method{"report_hash", Role::watcher, in_room<report_hash>},
    Method{"ping", Role::watcher, ping},
    Method{"hello", Role::stranger, hello},
    Method{"ticket_issue", Role::owner, in_room<ticket_issue>},

    Method{"world_create", Role::owner, world_create, Needs::writing},
    Method{"world_restore", Role::owner, world_restore, Needs::writing},
    Method{"world_command", Role::owner, in_room<world_command>},
    Method{"world_step", Role::owner, in_room<world_step>},
    Method{"world_save", Role::owner, in_room<world_save>},
    Method{"world_close", Role::owner, in_room<world_close>},

    Method{"world_list", Role::watcher, world_list},
    Method{"world_info", Role::watcher, world_info},
    Method{"world_state", Role::watcher, world_state},
    Method{"world_report", Role::watcher, world_report},
    Method{"world_snapshot", Role::watcher, world_snapshot},
    Method{"query_ray", Role::watcher, query},
    Method{"query_ray_all", Role::watcher, query},
    Method{"query_sphere_cast", Role::watcher, query},
    Method{"query_pick", Role::watcher, query},
    Method{"query_shape", Role::watcher, query},
    Method{"query_rect", Role::watcher, query},
    Method{"query_cells", Role::watcher, query},
    Method{"query_actors", Role::watcher, query},
    Method{"query_contacts", Role::watcher, query},
    Method{"explain_pair", Role::watcher, query},
    Method{"overlaps_2d", Role::watcher, geometry},
    Method{"pick_ray", Role::watcher, geometry},

    Method{"subscribe", Role::watcher, in_room<subscribe>, Needs::stream},
    Method{"unsubscribe", Role::watcher, in_room<unsubscribe>},
    Method{"join", Role::player, in_room<join>, Needs::stream},
    Method{"leave", Role::player, in_room<leave>},
    Method{"desync_report", Role::watcher, in_room<desync_report>},

    Method{"file_list", Role::owner, file_list},
    Method{"file_read", Role::owner, file_read},
    Method{"file_delete", Role::owner, file_delete, Needs::writing},
    Method{"upload", Role::watcher, upload, Needs::writing},
};

Answer run_method(const Call& call) {
    const std::string_view name = call->exchange().method();
    const auto* method = std::ranges::find(methods, name, &Method::name);
    if (method == methods.end()) {
        Refusal unknown =
            refusal("unknown_method", "there is no method '{}'", name.substr(0, name_length_max));
        unknown.code = json::rpc_code::method_not_found;
        return unknown;
    }
    if (const Role role = call->scratch().grant.role; role < method->role) {
        if (role > Role::stranger) {
            return refusal("forbidden", "this ticket does not allow {}", name);
        }
        return refusal("unauthorized", "{} needs a hello with the token or a ticket first", name);
    }
    if (method->needs == Needs::writing && !call->context().settings.viewed_file.empty()) {
        return refusal("forbidden", "this server only views a file, and has no {}", name);
    }
    if (method->needs == Needs::stream && call->is_one_shot()) {
        return refusal("needs_stream", "{} needs a TCP or WebSocket connection", name);
    }
    return method->run(call);
}

}  // namespace

void dispatch(const Call& call) {
    conclude(call, [&call] { return run_method(call); });
}

}  // namespace bitstep::host
