#include <algorithm>
#include <filesystem>

#include "replay_files.hpp"
#include "support/catch.hpp"
#include "support/replay_parts.hpp"

namespace bitstep::test {

TEST_CASE("verify exits 1 and names the tick of a wrong hash under sound checksums") {
    const TempFolder folder;
    ReplayParts parts{tally_replay(Tally{}, 25)};
    const bool in_state = GENERATE(true, false);
    if (in_state) parts.spoil_state_hash(17);
    if (!in_state) parts.spoil_events_hash(17);
    const CliRun run =
        run_tally({"verify", folder.write("a.replay", text_of_bytes(parts.sealed()))});
    CHECK(run.exit == 1);
    CHECK(prints(run, in_state ? "tick 17: the state differs" : "tick 17: the events differ"));
}

TEST_CASE("verify names the actor and the field that a changed constant moved") {
    const TempFolder folder;
    const std::string path = write_tally(folder, "a.replay");
    const CliRun text = run_tally({"verify", path}, {.drifts_from = 14});
    CHECK(text.exit == 1);
    CHECK(prints(text, "diverged at tick 14"));
    CHECK(prints(text, "actor 1 vars/steps: 40 in the recording, 47 in this build"));

    const CliRun json = run_tally({"verify", path, "--json"}, {.drifts_from = 14});
    CHECK(json.lines().size() == 1);
    CHECK(prints(json, R"("divergence":{"tick":14,"kind":"state","compared_tick":20,)"));
}

TEST_CASE("with several files, verify exits with the first of 2, 1 and 3 that applies") {
    const TempFolder folder;
    const auto exit_code = [&folder] { return run_tally({"verify", folder.path()}).exit; };
    folder.write("README.md", "Not a recording.");
    CHECK(exit_code() == 2);
    write_tally(folder, "a.replay");
    CHECK(exit_code() == 0);
    write_cut_tally(folder, "b.replay");
    CHECK(exit_code() == 3);
    write_tally(folder, "c.replay", {.drifts_from = 1});
    CHECK(exit_code() == 1);
    folder.write("d.snap", "Not a recording.");
    CHECK(exit_code() == 2);
}

TEST_CASE("verify finds each recording below a folder once, whatever its name") {
    const TempFolder folder;
    std::filesystem::create_directory(folder / "deep");
    std::filesystem::create_directory_symlink(folder.path(), folder / "deep/circle");
    const std::string path = write_tally(folder, "deep/match.bin");
    write_cut_tally(folder, "a.replay.0.tmp");
    folder.write("a.snap", text_of_bytes(save_snapshot(tally_world(Tally{}))));
    const CliRun run = run_tally({"verify", folder.path(), path});
    CHECK(run.exit == 0);
    CHECK(run.lines().back() == "2 passed");
}

TEST_CASE("shards share out a corpus with no gap or repeat") {
    const TempFolder folder;
    for (const char* name : {"a", "b", "c", "d", "e"}) write_tally(folder, name, {}, 2);
    std::vector<std::string> whole = run_tally({"verify", folder.path(), "--jobs", "3"}).lines();
    whole.pop_back();

    const int count = GENERATE(2, 7);
    std::vector<std::string> joined;
    for (int number = 1; number <= count; ++number) {
        const std::string shard = std::to_string(number) + "/" + std::to_string(count);
        const CliRun run = run_tally({"verify", folder.path(), "--shard", shard});
        CHECK(run.exit == 0);
        const std::vector<std::string> lines = run.lines();
        joined.insert(joined.end(), lines.begin(), lines.end() - 1);
    }
    std::ranges::sort(joined);
    CHECK(joined == whole);
    for (const char* shard : {"0/2", "3/2", "1", "1/0", "a/b", "1/2/3"}) {
        CHECK(run_tally({"verify", folder.path(), "--shard", shard}).says("K/N"));
    }
}

TEST_CASE("shards get as many replays as one another, whatever lies between them") {
    const TempFolder folder;
    for (const std::string name : {"a", "b", "c", "d", "e", "f"}) {
        write_tally(folder, name + ".replay", {}, 2);
        folder.write(name + ".snap", text_of_bytes(save_snapshot(tally_world(Tally{}))));
    }
    std::vector<std::ptrdiff_t> replays;
    for (const char* shard : {"1/4", "2/4", "3/4", "4/4"}) {
        const auto lines = run_tally({"verify", folder.path(), "--shard", shard}).lines();
        CHECK(lines.back() == "3 passed");
        replays.push_back(std::ranges::count_if(lines, [](const std::string& line) {
            return line.find("2 ticks;") != std::string::npos;
        }));
    }
    CHECK(replays == std::vector<std::ptrdiff_t>{2, 2, 1, 1});
}

TEST_CASE("verify names a skipped file that is named like a recording") {
    const TempFolder folder;
    write_tally(folder, "a.replay");
    folder.write("replay.md", "Notes.");
    CHECK(run_tally({"verify", folder.path()}).err.empty());
    const std::string skipped =
        folder.write(GENERATE("b.replay.gz", "b.snap.tar.zst", "B.REPLAY"), "\x1F\x8B");
    const CliRun run = run_tally({"verify", folder.path(), "--json"});
    CHECK(run.exit == 0);
    CHECK(run.says(skipped + ": skipped"));
    CHECK(prints(run, R"("skipped":[")" + skipped + R"("])"));
}

TEST_CASE("the JUnit report has the diverging tick in the failure's text, and the suite's time") {
    const TempFolder folder;
    write_tally(folder, "a.replay", {.drifts_from = 3});
    CHECK(run_tally({"verify", folder.path(), "--junit", folder / "out.xml"}).exit == 1);
    const std::string xml = contents_of(folder / "out.xml");
    CHECK(xml.find(R"(">diverged at tick 3: )") != std::string::npos);
    CHECK(xml.find(R"(errors="0" time=")") != std::string::npos);
}

TEST_CASE("names stay text in the JUnit report") {
    const TempFolder folder;
    write_tally(folder, "<a&\"b>é.replay");
    write_tally(folder, "bell\a\xff.replay", {.drifts_from = 3});
    write_damaged_tally(folder, "c.replay");
    CHECK(run_tally({"verify", folder.path(), "--junit", folder / "out.xml"}).exit == 2);
    const std::string xml = contents_of(folder / "out.xml");
    for (const char* part :
         {R"(tests="3" failures="1" errors="1")", "&#60;a&#38;&#34;b&#62;é.replay",
          R"(<failure message="diverged at tick 3)", R"(<error message="damaged)"}) {
        CHECK(xml.find(part) != std::string::npos);
    }
    CHECK(xml.find_first_of("\a\xff") == std::string::npos);
}

TEST_CASE("a planted static counter fails --sync-test, and --update does not hide it") {
    const TempFolder folder;
    const Quirks leaky{.leaks_from = 12};
    Tally::reset_leak();
    const std::string path = write_tally(folder, "a.replay", leaky);
    const std::string before = contents_of(path);
    Tally::reset_leak();
    const CliRun run = run_tally({"verify", path, "--sync-test", "--update", "--force"}, leaky);
    CHECK(run.exit == 1);
    CHECK(prints(run, "tick 12: the state differs after a restore"));
    CHECK(contents_of(path) == before);
}

TEST_CASE("verify does not pass over an emptied file that is named like a recording") {
    const TempFolder folder;
    write_tally(folder, "a.replay");
    folder.write(GENERATE("b.replay", "b.snap", "b.snapshot"), "");
    CHECK(run_tally({"verify", folder.path()}).exit == 2);
}

TEST_CASE("the JUnit report never overwrites a recording") {
    const TempFolder folder;
    const std::string sound = write_tally(folder, "a.bin");
    const std::string damaged = folder.write("b.replay", "damaged");
    const std::string before = contents_of(sound);
    CHECK(run_tally({"verify", "--junit", sound, damaged}).says("would overwrite"));
    CHECK(run_tally({"verify", "--junit", folder / "./b.replay", folder.path()}).exit == 2);
    CHECK(contents_of(sound) == before);
    CHECK(contents_of(damaged) == "damaged");
}

}  // namespace bitstep::test
