#include <filesystem>

#include "replay_files.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

/// Declares its winner at one tick.
class Contest final : public Game {
public:
    Contest(std::uint32_t version, Tick ends_at, std::int64_t winner)
        : Game("contest", version), ends_at_(ends_at), winner_(winner) {}

    void tick_mode(World& world) const override {
        if (world.tick() == ends_at_) world.finish({{"winner", winner_}});
    }

private:
    Tick ends_at_;
    std::int64_t winner_;
};

std::string write_contest(const TempFolder& folder, std::string_view name, const Contest& game) {
    return folder.write(name, text_of_bytes(tally_replay(game, 25)));
}

}  // namespace

TEST_CASE("--update records again under a higher version, and names the first changed tick") {
    const TempFolder folder;
    const std::string path = write_tally(folder, "a.replay");
    const Quirks changed{.version = 2, .drifts_from = GENERATE(Tick{5}, never)};
    CHECK(run_tally({"verify", path}, changed).exit == 2);
    const CliRun run = run_tally({"verify", path, "--update"}, changed);
    CHECK(run.exit == 0);
    CHECK(prints(run, changed.drifts_from == 5 ? "first changed at tick 5\n" : "no tick changed"));
    CHECK(run.lines().back() == "1 passed (1 updated)");
    CHECK(contents_of(path) == text_of_bytes(tally_replay(Tally{changed}, 25, 600)));
}

TEST_CASE("--update needs --force under the same version or an older one") {
    const TempFolder folder;
    const std::string path = write_tally(folder, "a.replay", {.version = 2});
    const std::string before = contents_of(path);
    const Quirks changed{.version = GENERATE(1U, 2U), .drifts_from = 5};
    const CliRun refused = run_tally({"verify", path, "--update"}, changed);
    CHECK(refused.exit == (changed.version == 2 ? 1 : 2));
    CHECK(refused.says("not updated"));
    CHECK(refused.says("--force"));
    CHECK(run_tally({"verify", path, "--force"}, changed).says("--force needs --update"));
    CHECK(contents_of(path) == before);

    CHECK(run_tally({"verify", path, "--update", "--force"}, changed).exit == 0);
    CHECK(contents_of(path) == text_of_bytes(tally_replay(Tally{changed}, 25, 600)));
}

TEST_CASE("--update prints the result before and after") {
    const TempFolder folder;
    const std::string path = write_contest(folder, "a.replay", Contest{1, 22, 0});
    const Contest second{2, 23, 1};
    const CliRun text = run_cli({"verify", path, "--update"}, {&second});
    CHECK(prints(text,
                 "  first changed at tick 22\n"
                 "  result before: {\"winner\":0}\n"
                 "  result after: {\"winner\":1}\n"));
    const Contest third{3, never, 1};
    CHECK(prints(run_cli({"verify", path, "--update", "--json"}, {&third}),
                 R"("update":{"first_changed_tick":23,"result_before":{"winner":1},)"
                 R"("result_after":null})"));
}

TEST_CASE("a divergence shows the values of a result that only one side has") {
    const TempFolder folder;
    const std::string path = write_contest(folder, "a.replay", Contest{1, 5, 7});
    const Contest endless{1, never, 7};
    const CliRun run = run_cli({"verify", path}, {&endless});
    CHECK(prints(run, "world result/winner: 7 in the recording, nothing in this build"));
    CHECK_FALSE(prints(run, "true"));
    const std::string other = write_contest(folder, "b.replay", endless);
    CHECK(prints(run_cli({"diff", other, path}, {&endless}), "result/winner: nothing in"));
}

TEST_CASE("--update keeps the old recording if the new one does not verify") {
    const TempFolder folder;
    const std::string path = write_tally(folder, "a.replay");
    const std::string before = contents_of(path);
    const CliRun run = run_tally({"verify", path, "--update"}, {.version = 2, .leaks_from = 12});
    CHECK(run.exit == 1);
    CHECK(run.says("not updated"));
    CHECK(contents_of(path) == before);
}

TEST_CASE("--update leaves a file as it was if it passes or cannot be recorded whole") {
    const TempFolder folder;
    const std::string sound = write_tally(folder, "a.replay");
    const std::string damaged = write_damaged_tally(folder, "b.replay");
    const std::string before = contents_of(sound) + contents_of(damaged);
    CHECK(run_tally({"verify", sound, "--update"}).exit == 0);
    CHECK(run_tally({"verify", sound, "--update"}, {.version = 2, .faults_at = 9})
              .says("losing tick 9"));
    CHECK(run_tally({"verify", damaged, "--update"}, {.version = 2}).says("damaged"));
    CHECK(contents_of(sound) + contents_of(damaged) == before);
    CHECK(std::distance(std::filesystem::directory_iterator{folder.path()}, {}) == 2);
}

}  // namespace bitstep::test
