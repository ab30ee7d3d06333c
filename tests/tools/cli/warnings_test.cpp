#include "replay_files.hpp"
#include "support/catch.hpp"

namespace bitstep::test {

TEST_CASE("run and render print a scene's warnings, and go on") {
    const TempFolder folder;
    const std::string scene = folder.write("a.json", R"({"actors": [{"rotation": [0,1,0,90]}]})");
    for (const CliRun& run :
         {run_cli({"run", scene, "--ticks", "1"}), run_cli({"render", scene, "-o", "-"})}) {
        CHECK(run.exit == 0);
        CHECK(run.err.starts_with("bitstep: warning: " + scene + ": /actors/0/rotation: "));
    }
}

TEST_CASE("run names each command that failed") {
    const TempFolder folder;
    const std::string frames =
        folder.write("a.jsonl", R"({"tick": 2, "commands": [{"op": "destroy", "id": 9}]})");
    const CliRun run =
        run_cli({"run", folder.write("a.json", "{}"), "--ticks", "2", "--inputs", frames});
    CHECK(run.exit == 0);
    CHECK(run.says("a.jsonl: tick 2: command_failed: /commands/0/id"));
    CHECK(std::ranges::count(run.err, '\n') == 1);
}

TEST_CASE("run refuses a misspelt kind before its first tick") {
    const TempFolder folder;
    const std::string scene = folder.write("a.json", R"({"templates": {"ball": {}}})");
    const std::string frames = folder.write(
        "a.jsonl", R"({"tick": 2, "commands": [{"op": "spawn", "actor": {"kind": "Ball"}}]})");
    const CliRun run = run_cli({"run", scene, "--ticks", "2", "--inputs", frames});
    CHECK(run.exit == 2);
    CHECK(run.out.empty());
    CHECK(run.says(
        R"(a.jsonl: tick 2: /commands/0/actor/kind: "Ball" differs from the kind "ball")"));
}

TEST_CASE("a scene in UTF-16 is refused with the advice to save it as UTF-8") {
    const TempFolder folder;
    const std::string scene = folder.write("a.json", std::string_view{"\xFF\xFE{\0}\0", 6});
    CHECK(run_cli({"run", scene, "--ticks", "1"}).says("save the file as UTF-8"));
}

}  // namespace bitstep::test
