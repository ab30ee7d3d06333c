// Version 1 of platformer, frozen so that its replays verify. The sample is in games/platformer.
#include <algorithm>

#include "bitstep/bitstep.hpp"
#include "v1/games.hpp"

namespace bitstep::v1 {
namespace {

class Platformer final : public Game {
public:
    Platformer() : Game("platformer", 1) {
        join_var<Text>("name");
        add_system(top_, &Platformer::run_lift);
    }

    void on_start(World& world) const override {
        world.set(start_, world.find("start"));
        if (!world.position2d(world.get(start_))) {
            world.fail("platformer needs an actor named \"start\" with a 2D position");
        }
    }

    void on_join(World& world, Seat seat) const override {
        const ActorId runner = world.spawn({.kind = "runner", .vars = {seat_.with(seat)}});
        world.set_position2d(runner, world.position2d(world.get(start_)).value_or(Point{}));
        world.set(seat, runner_, runner);
    }

    void on_leave(World& world, const Leave& leave) const override {
        world.destroy(world.get(leave.seat, runner_));
    }

    void control(World& world, Seat seat, const Controls& controls) const override {
        const ActorId runner = world.get(seat, runner_);
        std::optional<Body> body = world.body(runner);
        if (!body || world.paused()) return;
        body->vx = std::clamp<Fixed>(controls.axes[0], -1, 1) * run_speed;
        if ((controls.buttons & jump_button) != 0 && body->on_ground) body->vy = -jump_speed;
        world.set_body(runner, *body);
    }

    // The mode's tick comes after movement, so it sees this tick's flags.
    void tick_mode(World& world) const override {
        world.for_each_with(seat_, [&](ActorId runner) { report_contacts(world, runner); });
        bool coins_are_left = false;
        world.for_each_with(worth_, [&](ActorId coin) {
            if (!collect(world, coin)) coins_are_left = true;
        });
        if (!coins_are_left) world.finish({{"coins", world.get(coins_)}, {"ticks", world.time()}});
    }

private:
    static constexpr std::uint32_t jump_button = 1;
    static constexpr Fixed run_speed = 1.75_fx;
    static constexpr Fixed jump_speed = 4.75_fx;
    static constexpr Fixed lift_speed = 0.5_fx;

    /// A lift reverses at each end of its travel, without waiting.
    void run_lift(World& world, ActorId lift) const {
        std::optional<Body> body = world.body(lift);
        if (!body) return;
        const std::int32_t y = world.position2d(lift)->y;
        if (y >= world.get(lift, bottom_)) body->vy = -lift_speed;
        if (y <= world.get(lift, top_) || body->vy == 0) body->vy = lift_speed;
        world.set_body(lift, *body);
    }

    /// A flag stays set while the contact lasts, and the event marks its start.
    void report_contacts(World& world, ActorId runner) const {
        const Body body = world.body(runner).value_or(Body{});
        const auto report = [&](const char* side, bool touches, const ActorVar<bool>& touched) {
            if (touches && !world.get(runner, touched)) {
                world.raise("CollisionResolved", {{"actor", runner}, {"side", side}});
            }
            world.set(runner, touched, touches);
        };
        report("ground", body.on_ground, was_on_ground_);
        report("wall", body.hit_wall, was_at_wall_);
        report("ceiling", body.hit_ceiling, was_at_ceiling_);
    }

    /// Gives a coin to the runner that has just entered it, if one has.
    bool collect(World& world, ActorId coin) const {
        const Collider2d trigger = world.collider2d(coin).value_or(Collider2d{});
        if (!trigger.entered) return false;
        world.raise("TriggerEntered", {{"trigger", coin}, {"actor", trigger.hit}});
        // A scene can give any worth, and Fixed saturates where an integer would overflow.
        world.set(coins_, (Fixed{world.get(coins_)} + world.get(coin, worth_)).floor());
        world.destroy(coin);
        return true;
    }

    WorldVar<ActorId> start_ = world_var<ActorId>("start");
    WorldVar<std::int64_t> coins_ = world_var<std::int64_t>("coins");
    SeatVar<ActorId> runner_ = seat_var<ActorId>("runner");

    // A runner's variables.
    ActorVar<std::int64_t> seat_ = actor_var<std::int64_t>("seat");
    ActorVar<bool> was_on_ground_ = actor_var<bool>("was_on_ground");
    ActorVar<bool> was_at_wall_ = actor_var<bool>("was_at_wall");
    ActorVar<bool> was_at_ceiling_ = actor_var<bool>("was_at_ceiling");

    // A lift's variables: the least and the greatest y of its travel.
    ActorVar<std::int64_t> top_ = actor_var<std::int64_t>("top");
    ActorVar<std::int64_t> bottom_ = actor_var<std::int64_t>("bottom");

    // A coin's variable.
    ActorVar<std::int64_t> worth_ = actor_var<std::int64_t>("worth");
};

}  // namespace

const Game& platformer_game() {
    return game<Platformer>();
}

BITSTEP_GAME(Platformer)

}  // namespace bitstep::v1
