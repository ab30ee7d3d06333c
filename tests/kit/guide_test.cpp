// Runs the game, the level and the moves of docs/guides/characters.md.
#include "bitstep/json.hpp"
#include "guide/hero.hpp"
#include "kit/level.hpp"
#include "support/temp_folder.hpp"

namespace bitstep::testing {
namespace {

std::string guide_json(int index) {
    const std::string page = test::contents_of(BITSTEP_SOURCE_DIR "/docs/guides/characters.md");
    const std::string fence = "```json\n";
    std::size_t start = 0;
    for (int block = 0; block <= index; ++block) start = page.find(fence, start) + fence.size();
    return page.substr(start, page.find("```", start) - start);
}

struct GuideGame {
    World world = *World::create(game<Hero>(), *json::read_scene(guide_json(0), games<Hero>()));
    int landings = 0;
    Fixed highest;

    /// Steps the frame, and then empty frames up to that many ticks.
    void play(Frame frame, Tick ticks) {
        for (Tick tick = 0; tick < ticks; ++tick) {
            REQUIRE(world.step(std::exchange(frame, {})));
            landings += static_cast<int>(world.report().events.size());
            highest = std::max(highest, position().y);
        }
    }
    void join() { play({.joins = {{0}}}, 10); }
    void hold(const Input& input, Tick ticks) { play({.inputs = {input}}, ticks); }
    [[nodiscard]] Vec3 position() const { return world.position(ActorId{5}); }
};

}  // namespace

TEST_CASE("the guide's moves climb the step, reach the wall and land twice") {
    GuideGame guide;
    const std::vector<Frame> frames = *json::read_frames(guide_json(1), game<Hero>());
    for (const Frame& frame : frames) {
        guide.play({}, frame.tick - 1 - guide.world.tick());
        guide.play(frame, 1);
    }
    guide.play({}, 50);
    CHECK(guide.landings == 2);
    CHECK(is_near(guide.position(), {6.6_fx, 1.2_fx, 0}));
    CHECK(abs(guide.highest - 2.7_fx) < 0.05_fx);
}

TEST_CASE("the guide's hero rides the lift") {
    GuideGame guide;
    guide.join();
    guide.hold({.axes = {-1, 0}}, 40);
    guide.hold({}, 250);
    CHECK(abs(guide.position().y - 4) < 0.03_fx);
    CHECK(guide.landings == 1);
}

TEST_CASE("the guide's hero jumps lower for a short press, and again for a press before landing") {
    GuideGame guide;
    guide.join();
    guide.hold({.buttons = 1}, 2);
    guide.hold({}, 18);
    CHECK((guide.landings == 1 && guide.highest < 1.6_fx));
    guide.hold({.buttons = 1}, 30);
    CHECK(guide.highest > 2.3_fx);
}

TEST_CASE("the guide's hero can jump just after a ledge, but not later") {
    const int delay = GENERATE(0, 15);
    GuideGame guide;
    guide.join();
    guide.hold({.axes = {0, 1}}, 106 + delay);
    REQUIRE(guide.position().y < 0.85_fx);
    guide.hold({.buttons = 1}, 20);
    CHECK((guide.highest > 2) == (delay == 0));
}

}  // namespace bitstep::testing
