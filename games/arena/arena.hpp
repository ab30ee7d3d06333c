// A shooter for up to eight. Axes 0 and 1 walk along X and Z, and axes 2 and 3 aim; with no aim a
// fighter faces the way it walks. The first to `score_to_win` wins.
#pragma once

#include "bitstep/bitstep.hpp"
#include "bitstep/kit/character.hpp"

namespace bitstep::arena {

inline constexpr std::uint32_t jump_button = 1U << 0;
inline constexpr std::uint32_t ray_button = 1U << 1;
inline constexpr std::uint32_t rocket_button = 1U << 2;
/// Opens the pause menu, and closes it again.
inline constexpr std::uint32_t menu_button = 1U << 3;

inline constexpr Seat fighters_max = 8;
inline constexpr std::int64_t full_health = 100;
inline constexpr Fixed ray_range = 12;

enum class Pickup : std::uint8_t { health, rockets };
enum class MenuItem : std::uint8_t { resume, restart };

class Arena final : public Game {
public:
    Arena();

    void on_start(World& world) const override;
    void on_join(World& world, Seat seat) const override;
    void on_leave(World& world, const Leave& leave) const override;
    void control(World& world, Seat seat, const Controls& controls) const override;
    void on_action(World& world, Seat seat, const Action& action) const override;
    void on_timer(World& world, const Timer& timer) const override;
    void on_overlap_begin(World& world, const OverlapBegin& begin) const override;
    void tick_mode(World& world) const override;

    [[nodiscard]] std::optional<Demo> demo() const override;
    [[nodiscard]] Input bot(const World& world, Seat seat) const override;

private:
    // arena.cpp
    void spawn_fighter(World& world, Seat seat) const;
    void restart(World& world) const;
    void collect(World& world, ActorId fighter, ActorId pickup) const;

    // walking.cpp
    void steer(World& world, ActorId fighter, const Controls& controls) const;
    void walk(World& world, ActorId fighter) const;
    Vec3 move(World& world, ActorId fighter, const Vec3& velocity) const;

    // weapons.cpp
    void fire(World& world, ActorId fighter, const Controls& controls) const;
    void fly(World& world, ActorId rocket) const;
    void hurt(World& world, ActorId victim, std::int64_t damage, std::int64_t attacker) const;

    // bot.cpp
    [[nodiscard]] ActorId nearest_rival(const World& world, ActorId fighter) const;

    WorldVar<std::int64_t> score_to_win_ = world_var<std::int64_t>("score_to_win", {.fallback = 5});
    WorldVar<std::vector<Vec3>> spawn_points_ = world_var<std::vector<Vec3>>("spawn_points");

    SeatVar<ActorId> fighter_ = seat_var<ActorId>("fighter");
    SeatVar<std::int64_t> score_ = seat_var<std::int64_t>("score");

    // A fighter's variables.
    ActorVar<std::int64_t> seat_ = actor_var<std::int64_t>("seat");
    ActorVar<std::int64_t> health_ = actor_var<std::int64_t>("health");
    ActorVar<std::int64_t> rockets_ = actor_var<std::int64_t>("rockets");
    ActorVar<Vec3> velocity_ = actor_var<Vec3>("velocity");
    kit::CharacterController controller_{{.ground = actor_var<ActorId>("ground"),
                                          .ground_position = actor_var<Vec3>("ground_position"),
                                          .ground_rotation = actor_var<Quat>("ground_rotation")}};

    // A rocket's variable. It stores the seat, because the fighter may be gone when the rocket
    // hits.
    ActorVar<std::int64_t> fired_by_ = actor_var<std::int64_t>("fired_by");

    ActorVar<Pickup> gives_ = actor_var<Pickup>("gives", {.choices = {"health", "rockets"}});

    Text menu_ = action("menu");
    ActionArg<MenuItem> menu_item_ =
        action_arg<MenuItem>(menu_, "item", {.choices = {"resume", "restart"}});
};

/// The unit vector along which an actor faces.
inline Vec3 facing(const World& world, ActorId id) {
    return world.rotation(id) * Vec3{0, 0, -1};
}

/// The filter for a ray or a shape query from `fighter`: it hits only what blocks.
inline QueryFilter blocking_filter(ActorId fighter) {
    return {.channel = "shot", .blocking_only = true, .exclude = {fighter}};
}

}  // namespace bitstep::arena
