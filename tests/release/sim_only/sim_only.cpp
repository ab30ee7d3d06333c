// A program that was written against release 1.0 of the simulation alone.
#include <bitstep/bitstep.hpp>
#include <bitstep/state/snapshot.hpp>

using namespace bitstep;

struct Still final : Game {
    Still() : Game("still", 1) {}
};

int main() {
    const Collider ball{.shape = Sphere{1}, .responses = {{"*", Response::block}}};
    const Scene scene{.actors = {{.colliders = std::vector{ball}},
                                 {.position = Vec3{1.5_fx, 0, 0}, .colliders = std::vector{ball}}}};
    const Result<World> start = World::create(game<Still>(), scene);
    Result<World> world = load_snapshot(save_snapshot(*start), games<Still>());
    if (!world->step()) return 1;
    const Hit* const hit = std::get_if<Hit>(&world->report().events.at(0));
    return hit != nullptr && hit->manifold.depth == 0.5_fx ? 0 : 1;
}
