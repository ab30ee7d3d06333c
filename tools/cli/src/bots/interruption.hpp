#pragma once

#include <csignal>

namespace bitstep::cli {

/// Holds back Ctrl-C and its like for as long as it lives, so that a subcommand can clean up
/// before such a signal ends the process. Make it before any thread starts.
class Interruption {
public:
    Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    ~Interruption();

    [[nodiscard]] static bool has_come();
    /// For a subcommand that is meant to end this way: the process then goes on to its exit code.
    static void dismiss();

private:
    sigset_t held_before_{};
};

}  // namespace bitstep::cli
