#include <algorithm>
#include <vector>

#include "bitstep/bitstep.hpp"
#include "bitstep/games.hpp"
#include "bitstep/kit/bodies.hpp"

namespace bitstep {
namespace {

class Sandbox final : public Game {
public:
    Sandbox() : Game("sandbox", 2) {
        tick_actors_with(velocity_);
        tick_actors_with(gravity_);
        tick_actors_with(seat_);
        add_system(on_hit_, &Sandbox::move_bodies_once);
        join_var<Text>("name");
    }

    // Each pawn reads its own seat's input when it ticks, so that no seat has to search for pawns.
    void control(World& world, Seat seat, const Controls& controls) const override {
        if (world.paused()) return;
        world.set(seat, jumps_, (controls.buttons & jump_button) != 0);
        world.set(seats_end_, seat + 1);
    }

    // An empty seat has no controller, so its pawn would keep its last speed.
    void on_leave(World& world, const Leave& leave) const override {
        world.for_each_with(seat_, [&](ActorId pawn) {
            if (world.get(pawn, seat_) == leave.seat) steer(world, pawn, {}, false);
        });
    }

    void tick_actor(World& world, ActorId id) const override {
        if (const std::optional<Seat> seat = controlling_seat(world, id)) {
            steer(world, id, world.held_input(*seat).axes, world.get(*seat, jumps_));
        }
        Vec3 velocity = world.get(id, velocity_);
        if (world.has(id, gravity_)) {
            velocity += world.get(id, gravity_);
            world.set(id, velocity_, velocity);
        }
        if (!world.has(id, on_hit_) && velocity != Vec3{}) world.move_by(id, velocity);
    }

    // The actor is destroyed after the push-out, so that a ball bounces off the brick it breaks.
    void on_hit(World& world, const Hit& hit) const override {
        for (const ActorId id : {hit.a.actor, hit.b.actor}) {
            if (world.get(id, on_hit_) == OnHit::destroy) world.set(id, is_broken_, true);
        }
    }

    void on_overlap_begin(World& world, const OverlapBegin& begin) const override {
        for (const ActorId id : {begin.a.actor, begin.b.actor}) {
            if (world.has(id, on_overlap_)) world.destroy(id);
        }
    }

    void tick_mode(World& world) const override {
        if (world.has(bodies_moved_)) push_out_bodies(world);
        world.for_each_with(is_broken_, [&world](ActorId id) { world.destroy(id); });
        unset_scratch_vars(world);
    }

    [[nodiscard]] std::optional<Demo> demo() const override {
        return Demo{
#include "sandbox/demo.inc"
            , 2};
    }

    // Walks in circles, each seat in its own phase, and jumps once a second.
    [[nodiscard]] Input bot(const World& world, Seat seat) const override {
        const Fixed angle = Fixed{world.tick() / 10} / 4 + Fixed{seat} * 2;
        return {.seat = seat,
                .buttons = world.tick() % 60 < 5 ? jump_button : 0,
                .axes = {cos(angle), sin(angle)}};
    }

private:
    enum class OnHit : std::uint8_t { stop, bounce, destroy };
    enum class OnOverlap : std::uint8_t { destroy };

    static constexpr std::uint32_t jump_button = 1;

    [[nodiscard]] std::optional<Seat> controlling_seat(const World& world, ActorId id) const {
        const std::int64_t seat = world.has(id, seat_) ? world.get(id, seat_) : -1;
        if (seat < 0 || seat >= seats_max || !world.has(static_cast<Seat>(seat), jumps_)) return {};
        return static_cast<Seat>(seat);
    }

    void steer(World& world, ActorId pawn, const Axes& axes, bool jumps) const {
        const Fixed speed = world.get(pawn, speed_);
        std::optional<Body> body = world.body(pawn);
        if (!body) {
            const Fixed rise = world.get(pawn, velocity_).y;
            world.set(pawn, velocity_, {axes[0] * speed, rise, axes[1] * speed});
            return;
        }
        body->vx = axes[0] * speed;
        if (body->policy == Policy::top_down) {
            body->vy = axes[1] * speed;
        } else if (jumps && body->on_ground) {
            body->vy = -world.get(pawn, jump_);
        }
        world.set_body(pawn, *body);
    }

    [[nodiscard]] kit::SimpleBody body_of(const World& world, ActorId id) const {
        const OnHit on_hit = world.get(id, on_hit_);
        return {.id = id,
                .velocity = world.get(id, velocity_),
                .restitution = on_hit == OnHit::bounce ? 1 : 0,
                .slides = on_hit != OnHit::destroy};
    }

    /// A system runs for each actor, but all bodies move together, after the scenery has moved.
    void move_bodies_once(World& world, ActorId /*id*/) const {
        if (world.has(bodies_moved_)) return;
        world.set(bodies_moved_, true);
        std::vector<kit::SimpleBody> bodies;
        world.for_each_with(on_hit_, [&](ActorId id) {
            const kit::SimpleBody body = body_of(world, id);
            // A breakable actor at rest is scenery.
            if (body.slides || body.velocity != Vec3{}) bodies.push_back(body);
        });
        kit::move_bodies(world, bodies);
    }

    void push_out_bodies(World& world) const {
        std::vector<kit::SimpleBody> bodies;
        world.for_each_with(on_hit_, [&](ActorId id) {
            if (world.get(id, on_hit_) != OnHit::destroy) bodies.push_back(body_of(world, id));
        });
        kit::push_out(world, bodies);
        for (const kit::SimpleBody& body : bodies) {
            if (body.velocity == world.get(body.id, velocity_)) continue;
            world.set(body.id, velocity_, body.velocity);
        }
    }

    void unset_scratch_vars(World& world) const {
        const std::int64_t end = std::min<std::int64_t>(world.get(seats_end_), seats_max);
        for (Seat seat = 0; seat < end; ++seat) {
            if (world.has(seat, jumps_)) world.unset(seat, jumps_);
        }
        if (world.has(seats_end_)) world.unset(seats_end_);
        if (world.has(bodies_moved_)) world.unset(bodies_moved_);
    }

    ActorVar<Vec3> velocity_ = actor_var<Vec3>("velocity");
    ActorVar<Vec3> gravity_ = actor_var<Vec3>("gravity");
    ActorVar<OnHit> on_hit_ =
        actor_var<OnHit>("on_hit", {.choices = {"stop", "bounce", "destroy"}});
    ActorVar<OnOverlap> on_overlap_ = actor_var<OnOverlap>("on_overlap", {.choices = {"destroy"}});
    ActorVar<std::int64_t> seat_ = actor_var<std::int64_t>("seat");
    ActorVar<Fixed> speed_ = actor_var<Fixed>("speed", {.fallback = 1});
    ActorVar<Fixed> jump_ = actor_var<Fixed>("jump");

    // Scratch variables, which pass data between the hooks of one tick and are unset at its end.
    /// Set for each seat that has a controller.
    SeatVar<bool> jumps_ = seat_var<bool>("scratch_jumps");
    WorldVar<std::int64_t> seats_end_ = world_var<std::int64_t>("scratch_seats_end");
    WorldVar<bool> bodies_moved_ = world_var<bool>("scratch_bodies_moved");
    ActorVar<bool> is_broken_ = actor_var<bool>("scratch_is_broken");
};

}  // namespace

const Game& sandbox_game() {
    return game<Sandbox>();
}

BITSTEP_GAME(Sandbox)

}  // namespace bitstep
