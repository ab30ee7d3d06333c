#include "room/rooms.hpp"

#include <utility>

#include "room/room.hpp"

namespace bitstep::host {

Outcome<void> Rooms::reserve(const std::string& name) {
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
    room->post([room] { room->people_changed(); });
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
