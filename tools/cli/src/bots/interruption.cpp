#include "bots/interruption.hpp"

#include <algorithm>
#include <array>
#include <ctime>

namespace bitstep::cli {
namespace {

constexpr std::array interrupting_signals{SIGINT, SIGTERM, SIGHUP};

sigset_t signals_to_hold() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : interrupting_signals) sigaddset(&signals, signal);
    // A signal that is held back arrives even if it is ignored, which would defeat `nohup`.
    struct sigaction on_hang_up{};
    sigaction(SIGHUP, nullptr, &on_hang_up);
    if (on_hang_up.sa_handler == SIG_IGN) sigdelset(&signals, SIGHUP);
    return signals;
}

}  // namespace

Interruption::Interruption() {
    const sigset_t signals = signals_to_hold();
    pthread_sigmask(SIG_BLOCK, &signals, &held_before_);
}

Interruption::~Interruption() {
    pthread_sigmask(SIG_SETMASK, &held_before_, nullptr);
}

bool Interruption::has_come() {
    sigset_t pending;
    sigpending(&pending);
    return std::ranges::any_of(interrupting_signals, [&pending](int signal) {
        return sigismember(&pending, signal) == 1;
    });
}

void Interruption::dismiss() {
    const sigset_t signals = signals_to_hold();
    const timespec at_once{};
    while (sigtimedwait(&signals, nullptr, &at_once) > 0) {
    }
}

}  // namespace bitstep::cli
