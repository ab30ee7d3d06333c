#pragma once

#include <cstddef>
#include <vector>

namespace bitstep::net {

/// Gives this thread a stack for signal handlers, so that a stack overflow can be recorded too.
class SignalStack {
public:
    SignalStack();
    SignalStack(const SignalStack&) = delete;
    SignalStack& operator=(const SignalStack&) = delete;
    ~SignalStack();

private:
    std::vector<std::byte> memory_;
};

}  // namespace bitstep::net
