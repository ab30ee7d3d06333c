#include "staged_world.hpp"

#include <algorithm>
#include <unordered_map>

namespace bitstep::bench {
namespace {

class Idle final : public Game {
public:
    Idle() : Game("idle", 1) {}
};

Collider collider_for(Role role) {
    switch (role) {
        case Role::scenery:
            return {.channel = "scenery"};
        case Role::ghost:
            return {.channel = "ghost"};
        case Role::trigger:
            return {.channel = "trigger", .responses = {{"ghost", Response::overlap}}};
        case Role::solid:
            break;
    }
    return {.responses = {{"*", Response::block}}};
}

}  // namespace

World idle_world(Scene scene) {
    scene.game = game<Idle>().name();
    return required(World::create(game<Idle>(), scene));
}

ActorPatch actor_of(const Item& item) {
    Collider collider = collider_for(item.role);
    collider.shape = item.placed.shape;
    return {.position = item.placed.position,
            .rotation = item.placed.rotation,
            .colliders = std::vector{collider}};
}

StagedWorld::StagedWorld(const Stage& stage) {
    ids_.reserve(stage.items.size());
    for (const Item& item : stage.items) ids_.push_back(world_.spawn(actor_of(item)));
}

void StagedWorld::pass(const Turn& turn) {
    for (const auto& [index, item] : turn.replacements) {
        world_.destroy(ids_[index]);
        ids_[index] = world_.spawn(actor_of(item));
    }
    for (const Move& move : turn.moves) apply(move);
    required(world_.step());
}

std::vector<Touch> StagedWorld::touches() const {
    std::unordered_map<ActorId, std::uint32_t> index_of;
    for (std::uint32_t index = 0; index < ids_.size(); ++index) index_of[ids_[index]] = index;
    std::vector<Touch> found;
    for (const Event& event : world_.report().events) {
        if (const auto* hit = std::get_if<Hit>(&event)) {
            found.push_back({index_of.at(hit->a.actor), index_of.at(hit->b.actor),
                             real<double>(hit->manifold.depth)});
        }
    }
    return found;
}

std::optional<std::size_t> StagedWorld::cast(std::span<const Ray> rays) {
    const QueryFilter filter;
    return std::ranges::count_if(
        rays, [&](const Ray& ray) { return world_.query_ray(ray, filter).has_value(); });
}

}  // namespace bitstep::bench
