// Version 1 of sandbox, frozen so that its replays verify. The sample is in games/sandbox.
#include "bitstep/bitstep.hpp"
#include "v1/games.hpp"

namespace bitstep::v1 {
namespace {

class Sandbox final : public Game {
public:
    Sandbox() : Game("sandbox", 1) {
        tick_actors_with(velocity_);
        tick_actors_with(gravity_);
        join_var<Text>("name");
    }

    void control(World& world, Seat seat, const Controls& controls) const override {
        world.for_each_with(seat_, [&](ActorId pawn) {
            if (world.get(pawn, seat_) == seat) steer(world, pawn, controls);
        });
    }

    // An empty seat has no controller, so its pawn would keep its last speed.
    void on_leave(World& world, const Leave& leave) const override {
        control(world, leave.seat, {});
    }

    void tick_actor(World& world, ActorId id) const override {
        Vec3 velocity = world.get(id, velocity_);
        if (world.has(id, gravity_)) {
            velocity += world.get(id, gravity_);
            world.set(id, velocity_, velocity);
        }
        world.move_by(id, velocity);
    }

    void on_hit(World& world, const Hit& hit) const override {
        const bool a_yields = destroy_or_yield(world, hit.a.actor);
        const bool b_yields = destroy_or_yield(world, hit.b.actor);
        if (!a_yields && !b_yields) return;

        // Earlier pushes in this tick may have separated the pair, as at the seam between two floor
        // boxes.
        const std::optional<Manifold> left = world.contact(hit);
        if (!left) return;
        const Vec3 push = left->normal * left->depth;
        const Vec3 share_of_b = !b_yields ? Vec3{} : a_yields ? push / 2 : push;
        if (a_yields) push_out(world, hit.a.actor, share_of_b - push, -left->normal);
        if (b_yields) push_out(world, hit.b.actor, share_of_b, left->normal);
    }

    void on_overlap_begin(World& world, const OverlapBegin& begin) const override {
        for (const ActorId id : {begin.a.actor, begin.b.actor}) {
            if (world.has(id, on_overlap_)) world.destroy(id);
        }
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

    void steer(World& world, ActorId pawn, const Controls& controls) const {
        const Fixed speed = world.get(pawn, speed_);
        std::optional<Body> body = world.body(pawn);
        if (!body) {
            const Fixed rise = world.get(pawn, velocity_).y;
            world.set(pawn, velocity_, {controls.axes[0] * speed, rise, controls.axes[1] * speed});
            return;
        }
        body->vx = controls.axes[0] * speed;
        if (body->policy == Policy::top_down) {
            body->vy = controls.axes[1] * speed;
        } else if ((controls.buttons & jump_button) != 0 && body->on_ground) {
            body->vy = -world.get(pawn, jump_);
        }
        world.set_body(pawn, *body);
    }

    /// Destroys one side of a hit if it asks for that, and returns whether it is to be pushed out.
    bool destroy_or_yield(World& world, ActorId id) const {
        if (!world.has(id, on_hit_)) return false;
        if (world.get(id, on_hit_) != OnHit::destroy) return true;
        world.destroy(id);
        return false;
    }

    void push_out(World& world, ActorId id, const Vec3& push, const Vec3& way_out) const {
        world.move_by(id, push);
        const Vec3 velocity = world.get(id, velocity_);
        const Fixed outward = dot(velocity, way_out);
        if (outward >= 0) return;
        const bool bounces = world.get(id, on_hit_) == OnHit::bounce;
        world.set(id, velocity_,
                  bounces ? reflect(velocity, way_out) : velocity - way_out * outward);
    }

    ActorVar<Vec3> velocity_ = actor_var<Vec3>("velocity");
    ActorVar<Vec3> gravity_ = actor_var<Vec3>("gravity");
    ActorVar<OnHit> on_hit_ =
        actor_var<OnHit>("on_hit", {.choices = {"stop", "bounce", "destroy"}});
    ActorVar<OnOverlap> on_overlap_ = actor_var<OnOverlap>("on_overlap", {.choices = {"destroy"}});
    ActorVar<std::int64_t> seat_ = actor_var<std::int64_t>("seat");
    ActorVar<Fixed> speed_ = actor_var<Fixed>("speed", {.fallback = 1});
    ActorVar<Fixed> jump_ = actor_var<Fixed>("jump");
};

}  // namespace

const Game& sandbox_game() {
    return game<Sandbox>();
}

BITSTEP_GAME(Sandbox)

}  // namespace bitstep::v1
