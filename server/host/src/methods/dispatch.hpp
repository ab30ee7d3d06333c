#pragma once

#include "session/session.hpp"

namespace bitstep::host {

/// Runs the request that has the session's turn, which sooner or later finishes it.
void dispatch(const Call& call);

}  // namespace bitstep::host
