#include "replay_files.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

std::string write_snapshot(const TempFolder& folder, std::string_view name, Tick tick,
                           const Quirks& quirks = {}) {
    const Tally game{quirks};
    Match match{tally_world(game)};
    step_to(match, tick);
    return folder.write(name, text_of_bytes(save_snapshot(match.world())));
}

/// The usual 25 ticks, but with `odd` as the frame of its tick, and starting after `start`.
std::string write_variant(const TempFolder& folder, const Frame& odd, Tick start = 0) {
    const Tally game;
    Match before{tally_world(game)};
    step_to(before, start);
    MemoryFile file;
    Match match = *Match::record(before.world(), file);
    step_to(match, odd.tick - 1);
    REQUIRE(match.step(odd).ok());
    step_to(match, 25);
    REQUIRE(match.close().ok());
    return folder.write("variant.replay", text_of_bytes(file.bytes()));
}

}  // namespace

TEST_CASE("diff finds no difference where only the keyframes are placed differently") {
    const TempFolder folder;
    const std::string a = write_tally(folder, "a.replay");
    const CliRun run = run_tally({"diff", a, write_variant(folder, tally_frame(1)), "--json"});
    CHECK(run.exit == 0);
    CHECK(run.out == "{\"same\":true}\n");
}

TEST_CASE("diff names the tick, the actor, the field and both values") {
    const TempFolder folder;
    const std::string a = write_tally(folder, "a.replay");
    const Frame renaming{.tick = 13, .commands = {command::Set{{.id = ActorId{1}, .name = "Zoë"}}}};
    const std::string b = write_variant(folder, renaming, GENERATE(0, 5));
    const CliRun run = run_tally({"diff", a, b});
    CHECK(run.exit == 1);
    CHECK(run.lines() == std::vector<std::string>{
                             "tick 13: the state differs", "  the frames first differ at tick 13",
                             "  actor 1 name: \"\" in " + a + ", \"Zoë\" in " + b});
    CHECK(prints(run_tally({"diff", a, b, "--json"}),
                 R"({"actor":1,"field":"name","a":"","b":"Zoë"})"));
}

TEST_CASE("diff finds the tick at which two builds parted, whichever build it runs in") {
    const TempFolder folder;
    const std::string a = write_tally(folder, "a.replay");
    const std::string b =
        write_tally(folder, "b.replay", {.version = GENERATE(1U, 2U), .drifts_from = 14});
    const std::string difference = "  actor 1 vars/steps: 40 in " + a + ", 47 in " + b;
    for (const Tick drift : {never, Tick{14}, Tick{2}}) {
        const CliRun run = run_tally({"diff", a, b}, {.drifts_from = drift});
        CHECK(run.lines() ==
              std::vector<std::string>{"tick 14: the state differs", "  at tick 20:", difference});
    }
    const CliRun without_game = run_cli({"diff", a, b});
    CHECK(without_game.exit == 1);
    CHECK(prints(without_game, "tick 14"));
}

TEST_CASE("diff tells events, frames, ranges, endings and games apart") {
    const TempFolder folder;
    const std::string a = write_tally(folder, "a.replay");
    const auto differs = [&a](const std::string& b, std::string_view how) {
        const CliRun run = run_tally({"diff", a, b, "--json"});
        INFO(run.out);
        CHECK(run.exit == 1);
        CHECK(prints(run, how));
    };
    differs(write_tally(folder, "b", {.misreports_at = 8}), R"("tick":8,"kind":"events")");
    differs(write_variant(folder, {.tick = 7, .commands = {command::SetVars{}}}),
            R"("tick":7,"kind":"frames")");
    differs(write_tally(folder, "b", {}, 19), R"("tick":20,"kind":"range")");
    differs(write_variant(folder, tally_frame(9), 8), R"("tick":0,"kind":"range")");
    differs(write_cut_tally(folder, "b"), R"("tick":25,"kind":"ending")");
    differs(write_tally(folder, "b", {.name = "chess"}), R"("kind":"game")");
    CHECK(run_tally({"diff", a, write_damaged_tally(folder, "bad")}).says("bad: damaged"));
}

TEST_CASE("diff compares a snapshot with another, or with a replay at its tick") {
    const TempFolder folder;
    const std::string replay = write_tally(folder, "a.replay");
    const std::string same = write_snapshot(folder, "same.snap", 17);
    const std::string other = write_snapshot(folder, "other.snap", 17, {.drifts_from = 17});
    CHECK(run_tally({"diff", same, replay}).exit == 0);
    CHECK(run_tally({"diff", same, same}).exit == 0);
    for (const std::string& first : {replay, same}) {
        const CliRun run = run_tally({"diff", first, other});
        CHECK(run.exit == 1);
        CHECK(prints(run, "actor 1 vars/steps: 34 in " + first));
    }
    CHECK(run_tally({"diff", replay, write_snapshot(folder, "late.snap", 26)}).exit == 2);
}

}  // namespace bitstep::test
