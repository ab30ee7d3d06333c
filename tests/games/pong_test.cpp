#include "games/harness.hpp"

namespace bitstep::testing {
namespace {

void throw_ball(GameHarness& play, const Vec3& position, const Vec3& velocity) {
    const ActorId ball = play.world.find("ball");
    play.world.cancel_timers("serve", ball);
    play.world.change(ball, {.position = position, .vars = {{"velocity", velocity}}});
}

Vec3 ball_velocity(const GameHarness& play) {
    return std::get<Vec3>(play.var(play.world.find("ball"), "velocity").content());
}

}  // namespace

TEST_CASE("pong: a wall mirrors the ball, and a paddle returns it faster") {
    GameHarness play{pong_game(), 2};
    throw_ball(play, {0, 0, 4.5_fx}, {0.125_fx, 0, 0.25_fx});
    play.wait(3);
    CHECK(ball_velocity(play) == Vec3{0.125_fx, 0, -0.25_fx});

    throw_ball(play, {7, 0, 0.5_fx}, {0.25_fx, 0, 0});
    play.wait(3);
    CHECK((ball_velocity(play).x < 0 && ball_velocity(play).z > 0));
    CHECK(is_near(length(ball_velocity(play)), 0.275_fx));
}

TEST_CASE("pong: a paddle follows its seat and stays in the court") {
    GameHarness play{pong_game(), 2};
    play.hold({.seat = 1, .axes = {0, 50}}, 1);
    CHECK(play.world.position(ActorId{3}).z == 0.12_fx);
    play.wait(50);
    CHECK(play.world.position(ActorId{3}).z == 4);
    CHECK(play.world.position(ActorId{2}).z == 0);
}

TEST_CASE("pong: a goal scores for the other seat, and the third ends the match") {
    GameHarness play{pong_game(), 2};
    for (int goals = 1; goals <= 3; ++goals) {
        CHECK_FALSE(play.world.result());
        throw_ball(play, {-9.5_fx, 0, 3}, {-0.25_fx, 0, 0});
        play.wait(3);
        CHECK(play.raised("goal").back() == Values{{"seat", 1}, {"score", goals}});
    }
    CHECK(play.world.result() == Values{{"winner", 1}});
    play.wait(60);
    CHECK(play.world.position(play.world.find("ball")) == Vec3{});
}

}  // namespace bitstep::testing
