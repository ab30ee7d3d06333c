#include "bitstep/version.hpp"
#include "context.hpp"
#include "methods/methods.hpp"

namespace bitstep::host {
namespace {

constexpr std::int64_t ticket_seconds_default = 3600;
constexpr std::int64_t ticket_seconds_max = std::int64_t{30} * 24 * 3600;

std::string_view role_name(Role role) {
    if (role == Role::owner) return "owner";
    return role == Role::player ? "player" : "watcher";
}

std::string game_text(const Game* game) {
    return Object{}.field("name", game->name()).field("version", game->version()).text();
}

}  // namespace

Answer hello(const Call& call) {
    std::optional<std::string> token;
    call->params().optional("token", token);
    if (const Outcome<void> params = check_params(call); !params) return params.error();

    const Grant& grant = call->scratch().grant;
    if (token) {
        if (const Outcome<void> known = call->authenticate(*token); !known) return known.error();
    } else if (grant.role == Role::stranger) {
        return refusal("unauthorized", "this server needs its token, or a ticket, as `token`");
    }
    return Object{}
        .field("protocol", json::protocol_version)
        .field("rules", rules_version)
        .field("version", product_version())
        .list("games", call->context().games, game_text)
        .field("message_bytes_max", call->message_bytes_max())
        .field("role", role_name(grant.role))
        .unless_empty("world", grant.world)
        .field("seat", grant.seat)
        .text();
}

Answer ping(const Call& call) {
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    return nothing();
}

Answer ticket_issue(const Call& call, Room& room) {
    Grant grant{.world = room.name(), .world_id = room.setup().id};
    std::int64_t seconds = ticket_seconds_default;
    call->params().optional("seat", grant.seat);
    call->params().optional("seconds", seconds, {1, ticket_seconds_max});
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    if (grant.seat) {
        if (const Outcome<void> seat = room.seats().check_exists(*grant.seat); !seat)
            return seat.error();
    }
    const Context& context = call->context();
    const std::int64_t expires = context.runtime.unix_time() + seconds;
    return Object{}
        .field("ticket", make_ticket(grant, expires, context.settings.token))
        .field("expires", expires)
        .text();
}

}  // namespace bitstep::host
