#include <bitstep/bitstep.hpp>
#include <bitstep/main.hpp>

using namespace bitstep;

class Race final : public Game {
public:
    Race() : Game("race", 1) {}

    void on_join(World& world, Seat seat) const override {
        const ActorId ball = world.spawn({.kind = "ball", .position = Vec3{0, 0, 2 * seat}});
        world.set(ball, owner, seat);
        world.set(seat, ball_of, ball);
    }

    void control(World& world, Seat seat, const Controls& controls) const override {
        const Vec3 heading = normalized({controls.axes[0], 0, controls.axes[1]});
        world.move_by(world.get(seat, ball_of), heading * world.get(speed));
    }

    void on_overlap_begin(World& world, const OverlapBegin& begin) const override {
        if (const auto goal = begin.seen_from("goal")) {
            world.finish({{"winner", world.get(goal->other.actor, owner)}});
        }
    }

private:
    WorldVar<Fixed> speed = world_var<Fixed>("speed", {.fallback = 0.5_fx});
    SeatVar<ActorId> ball_of = seat_var<ActorId>("ball");
    ActorVar<std::int64_t> owner = actor_var<std::int64_t>("owner");
};

int main(int argc, char** argv) {
    return bitstep::main(argc, argv, games<Race>());
}
