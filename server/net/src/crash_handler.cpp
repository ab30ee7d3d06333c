// Records which world's game crashed the process, so that the next start can set it aside.
#include "crash_handler.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <string>
#include <tuple>

#include "bitstep/host/host.hpp"
#include "bitstep/net/process.hpp"

namespace bitstep::net {
namespace {

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
constexpr std::size_t signal_stack_bytes = std::size_t{64} * 1024;

std::string crash_file_path;
std::array<struct sigaction, crash_signals.size()> earlier_actions;

// Only async-signal-safe calls may be made here.
void on_crash(int signal) {
    if (const std::string_view world = host::current_world(); !world.empty()) {
        const int file =
            open(crash_file_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0600);
        std::ignore = write(file, world.data(), world.size());
        close(file);
    }
    for (std::size_t index = 0; index < crash_signals.size(); ++index) {
        sigaction(crash_signals[index], &earlier_actions[index], nullptr);
    }
    raise(signal);
}

}  // namespace

SignalStack::SignalStack() {
    // A sanitizer may have installed one.
    stack_t current{};
    if (sigaltstack(nullptr, &current) != 0 || (current.ss_flags & SS_DISABLE) == 0) return;
    memory_.resize(signal_stack_bytes);
    const stack_t stack{.ss_sp = memory_.data(), .ss_size = memory_.size()};
    sigaltstack(&stack, nullptr);
}

SignalStack::~SignalStack() {
    if (memory_.empty()) return;
    const stack_t none{.ss_flags = SS_DISABLE};
    sigaltstack(&none, nullptr);
}

void record_crashes(const std::string& data_folder) {
    crash_file_path = std::filesystem::path{data_folder} / host::crash_file;
    struct sigaction action{};
    action.sa_handler = on_crash;
    action.sa_flags = SA_ONSTACK;
    for (std::size_t index = 0; index < crash_signals.size(); ++index) {
        sigaction(crash_signals[index], &action, &earlier_actions[index]);
    }
}

}  // namespace bitstep::net
