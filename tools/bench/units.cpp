#include "units.hpp"

#include "bitstep/math/random.hpp"

namespace bitstep::bench {
namespace {

constexpr std::int64_t unit_count = 2000;
constexpr std::int64_t grid_side = 128;

}  // namespace

// Every cell has the same pace, so that the units walk alike whether or not they read it.
Scene Units::scene() const {
    Scene scene{.game = name(),
                .vars = {grid_.with(std::vector<std::int64_t>(grid_side * grid_side, 1))}};
    Random random{1};
    const auto draw_flat = [&random](Fixed low, Fixed high) {
        return Vec3{random.fixed(low, high), 0, random.fixed(low, high)};
    };
    const auto solid = [](const Shape& shape, const Vec3& offset) {
        return std::vector{
            Collider{.shape = shape, .offset = offset, .responses = {{"*", Response::block}}}};
    };
    scene.actors.push_back({.colliders = solid(Box{{grid_side, 1, grid_side}}, {0, -1, 0})});
    for (std::int64_t unit = 0; unit < unit_count; ++unit) {
        scene.actors.push_back({.position = draw_flat(0, grid_side - 1),
                                .colliders = solid(Capsule{0.5_fx, 0.5_fx}, {0, 0.99_fx, 0}),
                                .vars = {velocity_.with(draw_flat(-0.1_fx, 0.1_fx))}});
    }
    return scene;
}

void Units::tick_actor(World& world, ActorId id) const {
    const Vec3 position = world.position(id);
    const std::int64_t cell = position.z.floor() * grid_side + position.x.floor();
    const std::int64_t pace =
        use_ == Use::each_unit_reads ? world.get_item(grid_, cell).value_or(0) : 1;
    const Vec3 velocity = world.get(id, velocity_);
    const Vec3 next = position + velocity * pace;
    if (next.x < 0 || next.x >= grid_side || next.z < 0 || next.z >= grid_side) {
        world.set(id, velocity_, -velocity);
    } else {
        world.set_position(id, next);
    }
}

void Units::tick_mode(World& world) const {
    if (use_ != Use::one_cell_is_written) return;
    const auto time = static_cast<std::int64_t>(world.time());
    world.set_item(grid_, time * (grid_side + 1) % world.list_size(grid_), time);
}

}  // namespace bitstep::bench
