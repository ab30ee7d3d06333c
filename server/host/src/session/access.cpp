#include "session/access.hpp"

#include <algorithm>
#include <sstream>

#include "bitstep/internal/plain_text.hpp"
#include "crypto.hpp"

namespace bitstep::host {
namespace {

// A ticket is "bt1.WORLD.WORLD_ID.SEAT.EXPIRES.KICKS.NONCE.SIGNATURE", with the seat -1 for a
// watcher. A ticket that 1.0.0 issued ends after EXPIRES, and so has no kicks.
constexpr std::string_view ticket_mark = "bt1.";

std::string sign_claims(std::string_view claims, std::string_view token) {
    // The key is never empty, which OpenSSL would take as no key at all.
    return signature_of(claims, digest_of(token));
}

/// Only for claims whose signature is right.
RpcResult<Grant> read_claims(std::string claims, std::int64_t now) {
    Grant grant{.role = Role::watcher, .ticket_id = digest_of(claims)};
    std::ranges::replace(claims, '.', ' ');
    std::istringstream words{claims.substr(ticket_mark.size())};
    std::int64_t seat = -1;
    std::int64_t expires = 0;
    words >> grant.world >> grant.world_id >> seat >> expires >> grant.kicks;
    if (now >= expires) return refusal("ticket_expired", "the ticket has expired");
    if (seat >= 0) {
        grant.role = Role::player;
        grant.seat = static_cast<Seat>(seat);
    }
    return grant;
}

}  // namespace

std::string make_ticket(const Grant& grant, std::int64_t expires, std::string_view nonce,
                        std::string_view token) {
    const std::string claims =
        fmt::format("{}{}.{}.{}.{}.{}.{}", ticket_mark, grant.world, grant.world_id,
                    grant.seat ? std::int64_t{*grant.seat} : -1, expires, grant.kicks, nonce);
    return claims + '.' + sign_claims(claims, token);
}

RpcResult<Grant> authenticate(std::string_view offered, std::string_view token, std::int64_t now) {
    offered = internal::trimmed(offered);
    const bool is_ticket = offered.starts_with(ticket_mark);
    if (token.empty() ? !is_ticket : same_secret(offered, token)) return Grant{.role = Role::owner};

    const std::size_t last_dot = offered.rfind('.');
    if (is_ticket && last_dot >= ticket_mark.size()) {
        const std::string_view claims = offered.substr(0, last_dot);
        if (same_secret(offered.substr(last_dot + 1), sign_claims(claims, token))) {
            return read_claims(std::string{claims}, now);
        }
    }
    return refusal("unauthorized", "the token or ticket is wrong");
}

}  // namespace bitstep::host
