// Noticing a client that has vanished without closing its connection.
#pragma once

#include "bitstep/host/runtime.hpp"

namespace bitstep::net {

/// Has the system end a connection that is idle, and whose probes go unanswered for about so long.
void probe_when_idle(int socket, host::Duration timeout);

/// Whether the system is resending bytes to a client that it has not heard for so long. It sends no
/// probes then, and would itself go on for a quarter of an hour.
///
/// TCP_USER_TIMEOUT would also end a client that is there but does not read, such as a test that
/// stands in a debugger.
[[nodiscard]] bool is_unreachable(int socket, host::Duration timeout);

}  // namespace bitstep::net
