// Nearly all that a server is sent are players' inputs, and building a tree for each would take a
// fifth of its time. So the spelling in which peers send them is read directly.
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
/// What it gives is what the tree would. All else is left to the tree, and so is every error.
[[nodiscard]] std::optional<PlainInput> read_plain_input(std::string_view message);

}  // namespace bitstep::json
