#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "answer.hpp"

namespace bitstep::host {

class Session;

/// The open connections, in the order of their arrival.
class Sessions {
public:
    explicit Sessions(std::size_t count_max) : count_max_(count_max) {}

    /// Returns the number to remove it by, which is never 0.
    Outcome<std::uint64_t> add(std::shared_ptr<Session> session);
    void remove(std::uint64_t number);
    /// Takes no more, and returns those that are open.
    std::vector<std::shared_ptr<Session>> stop();
    [[nodiscard]] std::size_t size() const;

private:
    const std::size_t count_max_;
    mutable std::mutex mutex_;
    std::map<std::uint64_t, std::shared_ptr<Session>> open_;
    std::uint64_t last_number_ = 0;
    bool stopped_ = false;
};

}  // namespace bitstep::host
