#include "bitstep/cpu.hpp"
#include "bitstep/version.hpp"
#include "cli_support.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace bitstep::test {

TEST_CASE("the version names the protocol, the format, the rules and the games") {
    const CliRun run = run_cli({"--version"});
    CHECK(run.exit == 0);
    CHECK(run.lines().at(0) ==
          "bitstep " + std::string{product_version()} + " (protocol 1, format 2, rules 2)");
    CHECK(run.out.find("game sandbox 1") != std::string::npos);
}

TEST_CASE("bad usage exits with 2 and says what is wrong on stderr") {
    struct Misuse {
        std::vector<std::string> arguments;
        std::string says;
    };
    for (const Misuse& misuse : std::vector<Misuse>{
             {{}, "run"},
             {{"walk"}, "walk"},
             {{"run", "--ticks", "1"}, "START"},
             {{"run", "a.json"}, "--ticks"},
             {{"run", "a.json", "--ticks", "1", "--fast"}, "--fast"},
             {{"run", "a.json", "b.json", "--ticks", "1"}, "b.json"},
             {{"run", "a.json", "--ticks", "1", "--ticks", "2"}, "--ticks"},
             {{"run", "a.json", "--ticks", "-1"}, "--ticks"},
             {{"run", "a.json", "--ticks", "1.5"}, "whole number"},
             {{"run", "a.json", "--ticks", "99999999999999999999"}, "whole number"},
         }) {
        const CliRun run = run_cli(misuse.arguments);
        CAPTURE(misuse.arguments, run.err);
        CHECK(run.exit == 2);
        CHECK(run.out.empty());
        CHECK(run.says(misuse.says));
    }
}

TEST_CASE("a number with a leading zero is decimal") {
    const TempFolder folder;
    CHECK(run_cli({"run", folder.write("a.json", "{}"), "--ticks", "010"}).lines().size() == 11);
}

TEST_CASE("--portable turns vector instructions off, before or after the subcommand") {
    const TempFolder folder;
    std::vector<std::string> arguments{"run", folder.write("a.json", "{}"), "--ticks", "1"};
    arguments.insert(GENERATE(true, false) ? arguments.begin() : arguments.end(), "--portable");
    CHECK(run_cli(arguments).exit == 0);
    CHECK_FALSE(vector_instructions_in_use());
    use_vector_instructions(true);
}

TEST_CASE("control characters in a file do not reach the terminal") {
    const TempFolder folder;
    const CliRun run =
        run_cli({"run", folder.write("a.json", R"({"\u001b[2J\n": 1})"), "--ticks=1"});
    CHECK(run.says("/\\x1b[2J\\x0a: unknown key"));
}

}  // namespace bitstep::test
