#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "answer.hpp"
#include "bitstep/host/runtime.hpp"

namespace bitstep::host {

class Room;

/// The worlds by name. A name is held from before its first file is written until its last is.
class Rooms {
public:
    explicit Rooms(std::size_t count_max) : count_max_(count_max) {}

    /// Holds a name for a world that is being made. `add` or `release` must follow.
    Outcome<void> reserve(const std::string& name);
    /// Lists a room and starts its clock. A resumed one needs no reservation.
    void add(const std::shared_ptr<Room>& room);
    void release(const std::string& name);

    /// Null if there is none.
    [[nodiscard]] std::shared_ptr<Room> find(std::string_view name) const;
    /// By name.
    [[nodiscard]] std::vector<std::shared_ptr<Room>> all() const;

    /// Suspends every room, and runs `done` once no name is held.
    void stop(Task done);

private:
    const std::size_t count_max_;
    mutable std::mutex mutex_;
    /// Null for a reservation.
    std::map<std::string, std::shared_ptr<Room>, std::less<>> rooms_;
    bool stopping_ = false;
    Task when_stopped_;
};

}  // namespace bitstep::host
