#include "body_set.hpp"

#include <algorithm>

namespace bitstep::kit {

BodySet::BodySet(World& world, std::span<const SimpleBody> bodies) {
    const auto key_of = [&](std::size_t index) {
        const SimpleBody& body = bodies[index];
        return std::tuple{sort_key(world.position(body.id)),
                          sort_key(body.velocity),
                          movers_[index].thickness().raw(),
                          body.restitution.raw(),
                          body.id,
                          index};
    };
    std::vector<decltype(key_of(0))> keys;
    movers_.reserve(bodies.size());
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        movers_.emplace_back(world, bodies[index].id);
        if (world.alive(bodies[index].id)) keys.push_back(key_of(index));
    }
    std::ranges::sort(keys);
    for (const auto& key : keys) {
        ranks_.emplace_back(std::get<ActorId>(key), order_.size());
        order_.push_back(std::get<5>(key));
    }
    std::ranges::sort(ranks_);

    if (const Status valid = check_list(bodies); !valid) {
        world.fail(valid.error().text());
        order_.clear();
    }
}

Status BodySet::check_list(std::span<const SimpleBody> bodies) const {
    const auto name = [](ActorId id) { return "body " + std::to_string(number(id)); };
    for (const SimpleBody& body : bodies) {
        if (body.restitution >= 0 && body.restitution <= 1) continue;
        return Error{name(body.id) + ": restitution must be from 0 to 1, not " +
                     to_string(body.restitution)};
    }
    const auto repeat = std::ranges::adjacent_find(
        ranks_, [](const auto& a, const auto& b) { return a.first == b.first; });
    if (repeat != ranks_.end()) return Error{name(repeat->first) + " is listed twice"};
    return {};
}

std::optional<std::size_t> BodySet::rank_of(ActorId id) const {
    const auto found = std::ranges::lower_bound(ranks_, std::pair{id, std::size_t{0}});
    if (found == ranks_.end() || found->first != id) return std::nullopt;
    return found->second;
}

}  // namespace bitstep::kit
