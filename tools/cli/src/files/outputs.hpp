// The one check of every file that a subcommand is about to write.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "context.hpp"

namespace bitstep::cli {

enum class OutputKind : std::uint8_t { replay, snapshot, svg, junit, module, depfile };

struct Output {
    std::string_view flag;
    /// Nothing if the flag was not given.
    std::optional<std::string> path;
    OutputKind kind;
};

/// Refuses an output that cannot be written, that is one of `inputs` or another output, or whose
/// file holds anything but its own kind. Call it before the work starts. It prints the error.
[[nodiscard]] Exit check_outputs(const Context& context, const std::vector<Output>& outputs,
                                 const std::vector<std::optional<std::string>>& inputs = {});

}  // namespace bitstep::cli
