#include <filesystem>
#include <map>

#include "replay_files.hpp"
#include "support/catch.hpp"

namespace bitstep::test {

TEST_CASE("an output replaces its own kind of file or an empty one, and no other") {
    const TempFolder folder;
    const std::string scene = folder.write("scene.json", R"({"game": "tally", "actors": [{}]})");
    const std::string replay = write_tally(folder, "in.replay");
    const std::multimap<std::string, std::vector<std::string>> commands{
        {"replay", {"run", scene, "--ticks", "1", "--record"}},
        {"snapshot", {"run", scene, "--ticks", "1", "--save"}},
        {"snapshot", {"inspect", replay, "--save"}},
        {"svg", {"render", replay, "-o"}},
        {"junit", {"verify", replay, "--junit"}}};
    const auto write_with = [](std::vector<std::string> arguments, const std::string& path) {
        arguments.push_back(path);
        return run_tally(arguments);
    };

    std::map<std::string, std::string> contents{{"scene", contents_of(scene)},
                                                {"page", "<html><svg></svg></html>"},
                                                {"picture", "\x89PNG\r\n\x1A\n"},
                                                {"short", "x"}};
    for (const auto& [kind, command] : commands) {
        REQUIRE(write_with(command, folder.write("out", "")).exit == 0);
        contents[kind] = contents_of(folder / "out");
    }
    for (const auto& [kind, command] : commands) {
        for (const auto& [held, content] : contents) {
            const CliRun run = write_with(command, folder.write("out", content));
            CAPTURE(command, held, run.err);
            CHECK(run.exit == (held == kind ? 0 : 2));
            if (held == kind) continue;
            CHECK(run.says("would overwrite"));
            CHECK(run.out.empty());
            CHECK(contents_of(folder / "out") == content);
        }
    }
}

TEST_CASE("demo does not record over another kind of file") {
    const TempFolder folder;
    const std::string notes = folder.write("notes.txt", "precious");
    CHECK(run_cli({"demo", "--record", notes}).says("would overwrite"));
    CHECK(contents_of(notes) == "precious");
}

TEST_CASE("a link does not hide what an output would overwrite") {
    const TempFolder folder;
    const std::string replay = write_tally(folder, "a.replay");
    const std::string before = contents_of(replay);
    std::filesystem::create_symlink(replay, folder / "link");
    std::filesystem::create_directory_symlink(folder.path(), folder / "here");
    CHECK(run_tally({"run", replay, "--ticks", "1", "--record", folder / "link"}).exit == 2);
    CHECK(run_tally({"run", replay, "--ticks", "1", "--record", folder / "new", "--save",
                     folder / "here/new"})
              .exit == 2);
    CHECK(contents_of(replay) == before);
}

TEST_CASE("render does not write SVG under another picture format's name") {
    const TempFolder folder;
    const std::string path = folder / GENERATE("x.png", "x.JPG", "x.pdf");
    CHECK(run_tally({"render", write_tally(folder, "a.replay"), "-o", path}).says(".svg"));
    CHECK_FALSE(std::filesystem::exists(path));
}

}  // namespace bitstep::test
