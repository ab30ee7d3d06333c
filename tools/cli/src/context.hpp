// What every subcommand runs with.
#pragma once

#include <cstdint>
#include <ostream>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/replays/game_finder.hpp"
#include "files/game_files.hpp"

namespace bitstep::cli {

enum class Exit : std::uint8_t {
    fine = 0,
    /// A replay diverged, or two files differ.
    different = 1,
    /// Bad usage, or a file that is missing, corrupt, unsupported or cannot be written.
    error = 2,
    /// A replay has no end mark, but all its ticks verify.
    unfinished = 3,
    /// The world faulted.
    faulted = 4,
};

struct Context {
    const Games& linked;
    /// For data. If writing fails the program says so and exits with `Exit::error`, so a subcommand
    /// only needs to test it to stop early.
    std::ostream& out;
    /// For errors, warnings and progress.
    std::ostream& err;
    std::vector<GameFile> game_files;

    /// The games of `game_files`.
    [[nodiscard]] Games loaded_games() const;
    /// What a scene can name. A game file hides every linked version of its game.
    [[nodiscard]] Games games() const;
    /// What a server starts with: the linked games, and then the game files.
    [[nodiscard]] Games server_games() const;
    /// For replays and snapshots. A game file overrides their code. It warns once of each conflict,
    /// so use it on one thread.
    [[nodiscard]] GameFinder finder() const;

    /// Each prints one line such as `bitstep: error: a.json: /seed: expected a whole number`.
    /// `fail` returns `Exit::error`.
    [[nodiscard]] Exit fail(std::string_view message) const;
    [[nodiscard]] Exit fail(std::string_view file, const Error& error) const;
    void warn(std::string_view message) const;

    /// The conflicts that `finder` has warned of.
    mutable std::set<std::string> conflicts;
};

/// The text with its control characters spelled out, so that it stays one line in a terminal.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace bitstep::cli
