#include "room/rooms.hpp"

#include <utility>

#include "room/room.hpp"

namespace bitstep::host {

RpcResult<void> Rooms::reserve(const std::string& name) {
    const std::scoped_lock lock{mutex_};
    if (stopping_) return shutdown_refusal();
    if (rooms_.contains(name)) return refusal("world_exists", "world '{}' already exists", name);
    if (rooms_.size() >= count_max_) {
        return refusal("limit", "the server has a limit of {} worlds", count_max_);
    }
    rooms_.emplace(name, nullptr);
    return {};
}

void Rooms::add(const std::shared_ptr<Room>& room) {
    const std::scoped_lock lock{mutex_};
    rooms_[room->name()] = room;
    if (stopping_) return room->post_suspension();
    room->post([room] { room->clients_changed(); });
}

void Rooms::resume(const std::vector<std::shared_ptr<Room>>& rooms) {
    if (rooms.empty()) return;
    const std::scoped_lock lock{mutex_};
    resuming_count_ = rooms.size();
    is_starting_ = true;
    start_alarm_ = runtime_.make_alarm();
    start_alarm_->set(runtime_.now() + std::chrono::seconds{1}, [this] { end_start(); });
    for (const std::shared_ptr<Room>& room : rooms) {
        rooms_[room->name()] = room;
        room->post_resume();
    }
}

void Rooms::count_resumed() {
    if (const std::scoped_lock lock{mutex_}; --resuming_count_ > 0) return;
    end_start();
}

void Rooms::end_start() {
    const std::scoped_lock lock{mutex_};
    is_starting_ = false;
    for (Task& task : std::exchange(after_start_, {})) runtime_.post(Pool::ticks, std::move(task));
}

void Rooms::after_start(Task task) {
    if (const std::scoped_lock lock{mutex_}; is_starting_) {
        return after_start_.push_back(std::move(task));
    }
    task();
}

bool Rooms::is_stopping() const {
    const std::scoped_lock lock{mutex_};
    return stopping_;
}

void Rooms::release(const std::string& name) {
    std::unique_lock lock{mutex_};
    // The node outlives the lock, since freeing a world takes time.
    const auto released = rooms_.extract(name);
    const Task done = rooms_.empty() ? std::exchange(when_stopped_, nullptr) : nullptr;
    lock.unlock();
    if (done) done();
}

std::shared_ptr<Room> Rooms::find(std::string_view name) const {
    const std::scoped_lock lock{mutex_};
    const auto found = rooms_.find(name);
    return found == rooms_.end() ? nullptr : found->second;
}

std::vector<std::shared_ptr<Room>> Rooms::all() const {
    const std::scoped_lock lock{mutex_};
    std::vector<std::shared_ptr<Room>> rooms;
    for (const auto& [name, room] : rooms_) {
        if (room) rooms.push_back(room);
    }
    return rooms;
}

void Rooms::stop(Task done) {
    std::unique_lock lock{mutex_};
    stopping_ = true;
    if (rooms_.empty()) {
        lock.unlock();
        return done();
    }
    when_stopped_ = std::move(done);
    for (const auto& [name, room] : rooms_) {
        if (room) room->post_suspension();
    }
}

}  // namespace bitstep::host
