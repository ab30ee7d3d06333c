// No scene or frame can set a score, but a snapshot can hold any.
#include "bitstep/state/snapshot.hpp"
#include "games/harness.hpp"

namespace bitstep::testing {
namespace {

/// Saves worlds under another game's name.
class MaxScoreGame final : public Game {
public:
    explicit MaxScoreGame(const Game& real) : Game(real.name(), real.version()) {}
    void on_start(World& world) const override { world.set(1, score_, INT64_MAX); }

private:
    SeatVar<std::int64_t> score_ = seat_var<std::int64_t>("score");
};

/// Plays one frame in an empty world in which seat 1 has the highest score there is.
GameHarness play_from_top_score(const Game& game, std::string_view frame_json) {
    const MaxScoreGame rigger{game};
    GameHarness play{"{}"};
    play.world = *load_snapshot(save_snapshot(*World::create(rigger, {})), {&game});
    play.step(*json::read_frame(frame_json, game));
    return play;
}

}  // namespace

TEST_CASE("pong: a score saturates") {
    const GameHarness play = play_from_top_score(pong_game(), R"({"tick": 1, "commands": [
        {"op": "spawn", "actor": {"colliders": [{"shape": {"type": "sphere", "radius": 1}}]}},
        {"op": "spawn", "actor": {"colliders": [{"shape": {"type": "sphere", "radius": 1},
                                  "channel": "goal", "responses": {"*": "overlap"}}]}}]})");
    CHECK(play.raised("goal") == std::vector<Values>{{{"seat", 1}, {"score", INT64_MAX}}});
    CHECK(play.seat_var(1, "score") == INT64_MAX);
}

TEST_CASE("arena: a score saturates") {
    const GameHarness play = play_from_top_score(arena_game(), R"({"tick": 1,
        "joins": [{"seat": 1}], "commands": [
        {"op": "set_vars", "vars": {"spawn_points": [[9, 0, 9]]}},
        {"op": "spawn", "actor": {"vars": {"health": 1}, "colliders": [
            {"shape": {"type": "sphere", "radius": 1}, "responses": {"*": "block"}}]}},
        {"op": "spawn", "actor": {"vars": {"fired_by": 1, "velocity": [1, 0, 0]}}}]})");
    CHECK(play.raised("kill") == std::vector<Values>{{{"seat", 1}, {"victim", 0}}});
    CHECK(play.seat_var(1, "score") == INT64_MAX);
}

}  // namespace bitstep::testing
