// A program that holds several versions of one game.
#include "replay_files.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

constexpr Quirks second_version{.version = 2, .drifts_from = 1};

CliRun run_both_versions(std::vector<std::string> arguments, const Quirks& first_quirks = {}) {
    const Tally first{first_quirks};
    const Tally second{second_version};
    return run_cli(std::move(arguments), {&first, &second});
}

}  // namespace

TEST_CASE("each replay verifies under its own version, and --update leaves it alone") {
    const TempFolder folder;
    const std::string old = write_tally(folder, "a.replay");
    write_tally(folder, "b.replay", second_version);
    const std::string before = contents_of(old);
    const CliRun run = run_both_versions({"verify", folder.path(), "--update", "--sync-test"});
    CHECK(run.lines().back() == "2 passed");
    CHECK(contents_of(old) == before);
    CHECK(run_both_versions({"inspect", old, "--state", "--tick", "17"}).exit == 0);
}

TEST_CASE("a later version does not excuse a regression in an earlier one") {
    const TempFolder folder;
    const std::string path = write_tally(folder, "a.replay");
    const CliRun run = run_both_versions({"verify", path, "--update"}, {.drifts_from = 5});
    CHECK(run.exit == 1);
    CHECK(run.says("still version 1"));
}

TEST_CASE("a replay of an absent version names the versions at hand, and updates to the highest") {
    const TempFolder folder;
    const std::string path = write_tally(folder, "a.replay", {.version = 0});
    const CliRun refused = run_both_versions({"verify", path});
    CHECK(refused.exit == 2);
    CHECK((prints(refused, "versions 1, 2") || refused.says("versions 1, 2")));
    CHECK(run_both_versions({"verify", path, "--update"}).exit == 0);
    CHECK(prints(run_both_versions({"inspect", path}), R"("game_version":2)"));
}

TEST_CASE("diff compares the states of two versions of a game") {
    const TempFolder folder;
    const auto save = [&](const std::string& version) {
        const std::string scene = folder.write(
            "scene.json", R"({"game": "tally", "actors": [{}], "game_version": )" + version + "}");
        const std::string path = folder / (version + ".snap");
        REQUIRE(run_both_versions({"run", scene, "--ticks", "3", "--save", path}).exit == 0);
        return path;
    };
    const CliRun run = run_both_versions({"diff", save("1"), save("2")});
    CHECK(run.exit == 1);
    CHECK(prints(run, "actor 1 vars/steps: 6 in "));
}

TEST_CASE("the version lists every version of a game") {
    CHECK(prints(run_both_versions({"--version"}), "game tally 1\ngame tally 2"));
}

}  // namespace bitstep::test
