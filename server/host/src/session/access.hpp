// Who a connection is: the token, and the tickets that are signed with it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "answer.hpp"

namespace bitstep::host {

/// In rising order of rights. A stranger has not signed in.
enum class Role : std::uint8_t { stranger, watcher, player, owner };

struct Grant {
    Role role = Role::stranger;
    /// The one world of a watcher or a player. The id tells it from a later one of that name.
    std::string world;
    std::string world_id;
    /// The seat of a player.
    std::optional<Seat> seat;
    /// How often that seat had been kicked when the ticket was issued. The next kick ends it.
    std::uint32_t kicks = 0;
    /// Tells one ticket from another. Quotas are counted under it.
    std::string ticket_id;
};

/// `expires` is in seconds since 1970. The random `nonce` gives each ticket its own quotas.
[[nodiscard]] std::string make_ticket(const Grant& grant, std::int64_t expires,
                                      std::string_view nonce, std::string_view token);

/// What `offered`, the token or a ticket, allows. With no token, any other text is the owner.
RpcResult<Grant> authenticate(std::string_view offered, std::string_view token, std::int64_t now);

}  // namespace bitstep::host
