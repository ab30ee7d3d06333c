#pragma once

#include <cstdint>

#include "bitstep/bitstep.hpp"

namespace bitstep::bench {

/// A game with one small hook: four calls into the world, and about 30 integer operations.
class Walkers : public Game {
public:
    Walkers() : Game("walkers", 1) {}

    void tick_actor(World& world, ActorId id) const override {
        const Vec3 at = world.position(id);
        const std::int64_t seed = (world.get(id, seed_) * 1103515245 + 12345) & 0x7fffffff;
        const auto step = [](std::int64_t bits, Fixed from) {
            const std::int64_t drawn = (bits & 1023) - 512 - (from.raw() >> 12);
            return Fixed::from_raw(drawn > 400 ? 400 : drawn < -400 ? -400 : drawn);
        };
        world.set(id, seed_, seed);
        world.move_by(id, {step(seed, at.x), step(seed >> 10, at.y), step(seed >> 20, at.z)});
    }

protected:
    [[nodiscard]] const ActorVar<std::int64_t>& seed_var() const { return seed_; }

private:
    ActorVar<std::int64_t> seed_ = actor_var<std::int64_t>("seed");
};

}  // namespace bitstep::bench
