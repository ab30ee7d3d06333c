#pragma once

#include <optional>
#include <vector>

#include "ground.hpp"
#include "planes.hpp"

namespace bitstep::kit {

/// A character's progress through one move. A step is tried on a copy.
struct Walk {
    Vec3 position;
    std::optional<Contact> ground;
    std::vector<Contact> touched;
    /// The horizontal normals of the walls that blocked the last horizontal motion.
    Planes walls;
    bool hit_ceiling = false;

    /// Adds the contact to `touched`, unless its collider is already there.
    void touch(const Contact& contact);
};

/// Moves a character by its own velocity. The horizontal part treats steep slopes as vertical
/// walls, so that it cannot climb them. The vertical part stops on ground, so that it cannot slide
/// down a walkable slope.
class Walker {
public:
    Walker(const Mover& mover, const ActorFilter& obstacles, const CharacterSettings& settings)
        : mover_(mover), obstacles_(obstacles), ground_(mover, obstacles, settings) {}

    void move(Walk& walk, const Vec3& velocity, bool starts_on_ground) const;

private:
    Sweep advance(Walk& walk, const Vec3& motion) const;
    std::optional<Contact> move_horizontally(Walk& walk, const Vec3& motion) const;
    void rise(Walk& walk, Fixed distance) const;
    void fall(Walk& walk, Fixed distance, int sweeps) const;
    void move_on_ground(Walk& walk, const Vec3& motion) const;
    void snap_to_ground(Walk& walk, Fixed distance) const;
    [[nodiscard]] std::optional<Fixed> lift_for(const Walk& blocked, const Contact& wall) const;
    [[nodiscard]] bool is_within_step(const Walk& from, const Contact& landing) const;
    [[nodiscard]] Fixed foot_height(const Walk& walk) const;

    const Mover& mover_;
    const ActorFilter& obstacles_;
    GroundTest ground_;
};

}  // namespace bitstep::kit
