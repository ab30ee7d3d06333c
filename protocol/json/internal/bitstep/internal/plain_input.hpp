// A fast path for `input` notifications, which are most of a server's traffic. Building a JSON tree
// for each would take a fifth of the server's time.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bitstep/world/frame.hpp"

namespace bitstep::json {

/// An `input` notification without actions.
struct PlainInput {
    std::string world;
    std::optional<Tick> tick;
    Input input;
};

/// Takes only this, with no white space, escape or exponent, where the last three keys are
/// optional:
///
///     {"jsonrpc":"2.0","method":"input","params":{"world":"w","tick":7,"buttons":1,"axes":[0.5]}}
///
/// The result equals that of the general parser, which handles all other messages and all errors.
[[nodiscard]] std::optional<PlainInput> read_plain_input(std::string_view message);

}  // namespace bitstep::json
