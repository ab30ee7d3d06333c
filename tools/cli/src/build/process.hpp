#pragma once

#include <string>
#include <vector>

#include "bitstep/result.hpp"

namespace bitstep::cli {

struct ProcessResult {
    bool succeeded = false;
    /// Its stdout and stderr.
    std::string output;
};

/// Runs a program from the `PATH`, with no shell, and waits for it. It fails if the program cannot
/// be started.
Result<ProcessResult> run_process(const std::vector<std::string>& arguments);

}  // namespace bitstep::cli
