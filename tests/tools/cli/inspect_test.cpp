#include "replay_files.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

constexpr const char* golden_sources = BITSTEP_SOURCE_DIR "/replays/golden/sources/";

/// Runs one of the golden scenes with its frames.
CliRun run_source(const std::string& name, std::vector<std::string> more) {
    const std::string source = golden_sources + name;
    more.insert(more.begin(), {"run", source + ".json", "--inputs", source + ".jsonl"});
    return run_cli(more);
}

}  // namespace

TEST_CASE("inspect repeats the reports of run, and its frames repeat the replay") {
    const TempFolder folder;
    const std::string name = GENERATE("movement", "fault");
    const std::string replay = folder / "a.replay";
    const CliRun live = run_source(name, {"--ticks", "50", "--state", "--record", replay});
    CHECK(run_cli({"inspect", replay, "--events", "--state"}).out == live.out);

    const std::string frames =
        folder.write("frames.jsonl", run_cli({"inspect", replay, "--frames"}).out);
    CHECK(run_cli({"inspect", replay, "--tick", "0", "--save", folder / "start.snap"}).exit == 0);
    run_cli({"run", folder / "start.snap", "--ticks", "50", "--inputs", frames, "--record",
             folder / "b.replay"});
    CHECK(contents_of(folder / "b.replay") == contents_of(replay));
}

TEST_CASE("inspect saves any tick as the snapshot that run would have saved") {
    const TempFolder folder;
    run_source("movement", {"--ticks", "50", "--record", folder / "a.replay"});
    run_source("movement", {"--ticks", "31", "--save", folder / "live.snap"});
    const CliRun run =
        run_cli({"inspect", folder / "a.replay", "--tick", "31", "--save", folder / "cut.snap"});
    CHECK(contents_of(folder / "cut.snap") == contents_of(folder / "live.snap"));
    CHECK(prints(run, R"("tick":31,)"));
    CHECK(run_cli({"inspect", folder / "live.snap", "--state"}).out == run.out);
}

TEST_CASE("inspect lists a range of reports or frames") {
    const TempFolder folder;
    const std::string path = write_tally(folder, "a.replay");
    const std::string listing = GENERATE("--events", "--frames");
    const std::vector<std::string> all = run_tally({"inspect", path, listing}).lines();
    CHECK(all.size() == (listing == "--events" ? 26 : 25));
    CHECK(run_tally({"inspect", path, listing, "--from", "9", "--to", "12"}).lines() ==
          std::vector(all.begin() + 8, all.begin() + 12));
    CHECK(run_tally({"inspect", path, listing, "--tick", "25"}).lines() == std::vector{all[24]});
    CHECK(run_tally({"inspect", path, listing, "--from", "26"}).says("from 0 to 25"));
}

TEST_CASE("inspect sums up a replay, also one that is cut off") {
    const TempFolder folder;
    const CliRun whole = run_tally({"inspect", write_tally(folder, "a.replay")});
    CHECK(prints(whole, R"("game":"tally","game_version":1,"start_tick":0,"tick":25,)"));
    CHECK(prints(whole, R"("keyframes":4,"closed":true)"));
    const CliRun cut = run_tally({"inspect", write_cut_tally(folder, "b.replay")});
    CHECK(cut.exit == 0);
    CHECK(prints(cut, R"("closed":false)"));
}

TEST_CASE("inspect says what is wrong with a file or a request") {
    const TempFolder folder;
    const std::string path = write_tally(folder, "a.replay");
    const auto refuses = [](std::vector<std::string> arguments, std::string_view words) {
        arguments.insert(arguments.begin(), "inspect");
        const CliRun run = run_tally(arguments);
        INFO(run.err);
        CHECK(run.exit == 2);
        CHECK(run.says(words));
    };
    refuses({folder / "gone.replay"}, "gone.replay");
    refuses({write_damaged_tally(folder, "b.replay")}, "b.replay: damaged");
    refuses({folder.write("c.replay", "GIF89a, or some such thing")}, "not a Bitstep");
    refuses({write_tally(folder, "d.replay", {.name = "chess", .version = 7})},
            R"("chess" version 7)");
    refuses({write_tally(folder, "e.replay", {.version = 3}), "--events"}, R"("tally" version 3)");
    refuses({path, "--tick", "26"}, "its last is 25");
    refuses({path, "--from", "3"}, "--events or --frames");
    refuses({path, "--save", path}, "overwrite");
    CHECK(run_tally({"inspect", path, "--tick", "15"}, {.drifts_from = 12}).exit == 1);
}

}  // namespace bitstep::test
