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
    Rooms(std::size_t count_max, Runtime& runtime) : count_max_(count_max), runtime_(runtime) {}

    /// Holds a name for a world that is being made. `add` or `release` must follow.
    RpcResult<void> reserve(const std::string& name);
    /// Lists a room and starts its clock.
    void add(const std::shared_ptr<Room>& room);
    void release(const std::string& name);

    /// Lists the rooms that an earlier server left, and starts their recovery in this order.
    void resume(const std::vector<std::shared_ptr<Room>>& rooms);
    /// Each of those rooms calls this when its first attempt has ended.
    void count_resumed();
    /// Runs `task` once they all have, or a second after the start. Listings wait for this, so that
    /// a quick recovery does not show in them.
    void after_start(Task task);

    /// Null if there is none.
    [[nodiscard]] std::shared_ptr<Room> find(std::string_view name) const;
    /// By name.
    [[nodiscard]] std::vector<std::shared_ptr<Room>> all() const;

    /// Suspends every room, and runs `done` once no name is held.
    void stop(Task done);
    [[nodiscard]] bool is_stopping() const;

private:
    void end_start();

    const std::size_t count_max_;
    Runtime& runtime_;
    mutable std::mutex mutex_;
    /// Null for a reservation.
    std::map<std::string, std::shared_ptr<Room>, std::less<>> rooms_;
    bool stopping_ = false;
    Task when_stopped_;
    std::size_t resuming_count_ = 0;
    bool is_starting_ = false;
    std::vector<Task> after_start_;
    std::unique_ptr<Alarm> start_alarm_;
};

}  // namespace bitstep::host
