#include "session/sessions.hpp"

#include <utility>

namespace bitstep::host {

Outcome<std::uint64_t> Sessions::add(std::shared_ptr<Session> session) {
    const std::scoped_lock lock{mutex_};
    if (stopped_) return shutdown_refusal();
    if (open_.size() >= count_max_) {
        return refusal("too_many_connections", "the server takes at most {} connections",
                       count_max_);
    }
    open_.emplace(++last_number_, std::move(session));
    return last_number_;
}

void Sessions::remove(std::uint64_t number) {
    const std::scoped_lock lock{mutex_};
    open_.erase(number);
}

std::vector<std::shared_ptr<Session>> Sessions::stop() {
    const std::scoped_lock lock{mutex_};
    stopped_ = true;
    std::vector<std::shared_ptr<Session>> all;
    all.reserve(open_.size());
    for (const auto& [number, session] : open_) all.push_back(session);
    return all;
}

std::size_t Sessions::size() const {
    const std::scoped_lock lock{mutex_};
    return open_.size();
}

}  // namespace bitstep::host
