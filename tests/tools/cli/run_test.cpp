#include <filesystem>

#include "bitstep/json.hpp"
#include "cli_support.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace bitstep::test {
namespace {

// A ball that drops through a trigger and onto a floor.
constexpr std::string_view drop_scene = R"({"actors": [
  {"position": [0, -1, 0],
   "colliders": [{"shape": {"type": "box", "half_extents": [9, 1, 9]}, "responses": {"*": "block"}}]},
  {"position": [0, 2, 0], "colliders": [{"shape": {"type": "sphere", "radius": 0.5}}],
   "vars": {"velocity": [0, -0.25, 0], "on_hit": "stop"}},
  {"colliders": [{"shape": {"type": "sphere", "radius": 1}, "responses": {"default": "overlap"}}]}]})";

constexpr std::string_view lift_ball = R"({"op": "set", "id": 2, "position": [0, 5, 0]})";

std::string frame_line(Tick tick, std::string_view command) {
    return R"({"tick": )" + std::to_string(tick) + R"(, "commands": [)" + std::string{command} +
           "]}\n";
}

std::vector<json::FullReport> reports_of(const CliRun& run) {
    std::vector<json::FullReport> reports;
    for (const std::string& line : run.lines()) reports.push_back(*json::read_report(line));
    return reports;
}

struct RunFiles {
    TempFolder folder;
    std::string scene = folder.write("scene.json", drop_scene);
};

}  // namespace

TEST_CASE("run prints a report a tick, and then the closing one") {
    const RunFiles files;
    const CliRun run = run_cli({"run", files.scene, "--ticks", "8"});
    CHECK(run.exit == 0);
    CHECK(run.err.empty());
    const std::vector reports = reports_of(run);
    REQUIRE(reports.size() == 9);

    World world = *World::create(stock_games(), *json::read_scene(drop_scene, stock_games()));
    for (std::size_t i = 0; i < 8; ++i) {
        REQUIRE(world.step());
        CHECK(reports[i] == json::FullReport{world.report(), world.hash()});
    }
    CHECK(reports.back() == json::FullReport{world.closing_report(), world.hash()});
    CHECK_FALSE(reports.back().report.events.empty());
}

TEST_CASE("run warns of a file of frames that has none") {
    const RunFiles files;
    const std::string empty = files.folder.write("empty.jsonl", "// to come\n");
    const CliRun run = run_cli({"run", files.scene, "--ticks", "1", "--inputs", empty});
    CHECK(run.exit == 0);
    CHECK(run.says("holds no frames"));
}

TEST_CASE("a file over the limit is refused by its name and size") {
    const RunFiles files;
    const std::string huge = files.folder.write("huge", "");
    std::filesystem::resize_file(huge, std::uint64_t{1} << 36);
    const std::string limit = "huge: it is larger than the limit of ";
    CHECK(run_cli({"run", huge, "--ticks", "1"}).says(limit + "1024 MiB"));
    CHECK(run_cli({"run", files.scene, "--ticks", "1", "--inputs", huge}).says(limit + "1024 MiB"));
    CHECK(run_cli({"render", files.scene, "-o", "-", "--over", huge}).says(limit + "64 MiB"));
}

TEST_CASE("run with no ticks prints only the closing report") {
    const RunFiles files;
    const std::vector reports =
        reports_of(run_cli({"run", files.scene, "--ticks", "0", "--state"}));
    REQUIRE(reports.size() == 1);
    CHECK(reports[0].report.closed);
    CHECK(reports[0].actors.value().size() == 3);
}

TEST_CASE("a saved run goes on as if it had never stopped") {
    const RunFiles files;
    const std::string frames =
        files.folder.write("frames.jsonl", frame_line(2, lift_ball) + frame_line(6, lift_ball));
    const std::string save = files.folder / "save";
    const auto run = [&](const std::string& start, const char* ticks) {
        return run_cli({"run", start, "--ticks", ticks, "--inputs", frames, "--save", save})
            .lines();
    };
    const std::vector whole = run(files.scene, "9");
    CHECK(whole != run_cli({"run", files.scene, "--ticks", "9"}).lines());
    const std::string whole_save = contents_of(save);

    run(files.scene, "4");
    CHECK(run(save, "5") == std::vector(whole.begin() + 4, whole.end()));
    CHECK(contents_of(save) == whole_save);
}

TEST_CASE("a recorded run verifies, and recording changes no report") {
    const RunFiles files;
    const std::string replay = files.folder / "a.replay";
    CHECK(run_cli({"run", files.scene, "--ticks", "9", "--record", replay}).out ==
          run_cli({"run", files.scene, "--ticks", "9"}).out);
    CHECK(run_cli({"verify", replay}).exit == 0);
}

TEST_CASE("a bad frames file is refused before anything is printed or overwritten") {
    const RunFiles files;
    const std::string frames = files.folder.write(
        "frames.jsonl", frame_line(1, lift_ball) + "\n" + frame_line(900, R"({"op": "sett"})"));
    const std::string replay = files.folder.write("old.replay", "precious");
    const std::string save = files.folder.write("old.save", "precious");
    const CliRun run = run_cli({"run", files.scene, "--ticks", "2", "--inputs", frames, "--record",
                                replay, "--save", save});
    CHECK(run.exit == 2);
    CHECK(run.out.empty());
    CHECK(run.says("frames.jsonl: line 3: /commands/0/op: expected"));
    CHECK(contents_of(replay) == "precious");
    CHECK(contents_of(save) == "precious");
}

TEST_CASE("a frame for tick 0 is skipped with a warning") {
    const RunFiles files;
    const std::string frames = files.folder.write("frames.jsonl", frame_line(0, lift_ball));
    const CliRun run = run_cli({"run", files.scene, "--ticks", "2", "--inputs", frames});
    CHECK(run.out == run_cli({"run", files.scene, "--ticks", "2"}).out);
    CHECK(run.says("tick 0 is skipped"));
}

TEST_CASE("files that cannot be used are named before the run starts") {
    const RunFiles files;
    const std::string frames = files.folder.write("frames.jsonl", frame_line(1, lift_ball));
    const std::string nowhere = files.folder / "no/such";
    const std::string fresh = files.folder / "fresh";
    for (const std::vector<std::string>& flags : std::vector<std::vector<std::string>>{
             {"--inputs", nowhere},
             {"--inputs", files.folder.path()},
             {"--record", nowhere},
             {"--save", nowhere},
             {"--save", files.folder.path()},
             {"--record", files.scene},
             {"--save", files.folder / "./scene.json"},
             {"--inputs", frames, "--record", frames},
             {"--inputs", frames, "--save", frames},
             {"--record", fresh, "--save", fresh},
         }) {
        std::vector<std::string> arguments{"run", files.scene, "--ticks", "1"};
        arguments.insert(arguments.end(), flags.begin(), flags.end());
        const CliRun run = run_cli(arguments);
        CAPTURE(flags, run.err);
        CHECK(run.exit == 2);
        CHECK(run.out.empty());
        CHECK(run.says(flags.back()));
    }
    CHECK(contents_of(files.scene) == drop_scene);
    CHECK(contents_of(frames) == frame_line(1, lift_ball));
    CHECK_FALSE(std::filesystem::exists(fresh));
}

TEST_CASE("a fault closes the run at the last whole tick, and exits with 4") {
    const TempFolder folder;
    const std::string scene = folder.write("scene.json", R"({"max_pairs": 1,
        "templates": {"ball": {"colliders": [
            {"shape": {"type": "sphere", "radius": 1}, "responses": {"*": "block"}}]}},
        "actors": [{"kind": "ball"}, {"kind": "ball"}]})");
    const std::string frames = folder.write(
        "frames.jsonl", frame_line(3, R"({"op": "spawn", "actor": {"kind": "ball"}})"));
    const CliRun run = run_cli({"run", scene, "--ticks", "9", "--inputs", frames, "--state",
                                "--record", folder / "replay", "--save", folder / "save"});
    CHECK(run.exit == 4);
    CHECK(run.says("tick 3"));
    CHECK(run.says("max_pairs"));

    const std::vector reports = reports_of(run);
    REQUIRE(reports.size() == 3);
    CHECK(reports[2].report.closed);
    CHECK(reports[2].report.tick == 2);
    CHECK_FALSE(reports[2].report.fault.empty());
    CHECK(reports[2].hash == reports[1].hash);
    CHECK(reports[2].actors == reports[1].actors);
    CHECK(run_cli({"verify", folder / "replay"}).exit == 0);
    CHECK(reports_of(run_cli({"run", folder / "save", "--ticks", "0"})).at(0).hash ==
          reports[1].hash);
}

TEST_CASE("a replay that cannot be written is an error") {
    const RunFiles files;
    const CliRun run = run_cli({"run", files.scene, "--ticks", "3", "--record", "/dev/full"});
    CHECK(run.exit == 2);
    CHECK(run.says("/dev/full"));
}

TEST_CASE("a run whose reports nobody reads stops, ends its replay and saves nothing") {
    const RunFiles files;
    std::ostream closed{nullptr};
    std::ostringstream err;
    cli::run_program({"bitstep", "run", files.scene, "--ticks", "1000000000", "--record",
                      files.folder / "replay", "--save", files.folder / "save"},
                     {stock_games(), closed, err});
    CHECK(run_cli({"verify", files.folder / "replay"}).exit == 0);
    CHECK_FALSE(std::filesystem::exists(files.folder / "save"));
}

}  // namespace bitstep::test
