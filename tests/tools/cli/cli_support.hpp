#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/games.hpp"
#include "program.hpp"

namespace bitstep::test {

struct CliRun {
    int exit = 0;
    std::string out;
    std::string err;

    [[nodiscard]] bool says(std::string_view words) const {
        return err.find(words) != std::string::npos;
    }

    [[nodiscard]] std::vector<std::string> lines() const {
        std::vector<std::string> all;
        std::istringstream stream{out};
        for (std::string line; std::getline(stream, line);) all.push_back(line);
        return all;
    }
};

/// Runs the command line in this process. The arguments follow the program's name.
inline CliRun run_cli(std::vector<std::string> arguments, const Games& games = stock_games()) {
    arguments.insert(arguments.begin(), "bitstep");
    std::ostringstream out;
    std::ostringstream err;
    const cli::Exit exit = cli::run_program(arguments, {games, out, err});
    return {static_cast<int>(exit), out.str(), err.str()};
}

}  // namespace bitstep::test
