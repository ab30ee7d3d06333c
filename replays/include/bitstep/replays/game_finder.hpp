// Which code runs a replay or a snapshot.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "bitstep/replays/reader.hpp"

namespace bitstep {

/// Where the code that runs a file came from.
enum class CodeSource : std::uint8_t {
    /// `GameFinder::known`, for a file that a linked game wrote.
    known,
    /// The module that the file names.
    file,
    /// `GameFinder::overrides`.
    overridden,
};

struct FoundGame {
    std::shared_ptr<const Game> game;
    CodeSource source = CodeSource::known;
};

/// Finds a file's game. An override of the game's name comes first. Otherwise a file of a
/// WebAssembly game runs its own module, and any other file runs the known game of its name.
///
/// A list of games converts to a finder that has no overrides.
struct GameFinder {
    GameFinder() = default;
    GameFinder(Games games) : known(std::move(games)) {}
    GameFinder(std::initializer_list<const Game*> games) : known(games) {}

    /// `module` is what the file carries, which may be nothing. Among several versions of a game it
    /// takes the file's, or else the highest.
    [[nodiscard]] FileResult<FoundGame> find(const ReplayInfo& file,
                                             std::span<const std::byte> module) const;
    [[nodiscard]] bool is_overridden(const Text& name) const;

    Games known;
    Games overrides;
    /// Stands in for `load_game`, to keep a cache or to refuse modules. The bytes have that digest,
    /// or are empty if the file has only the digest.
    std::function<Result<std::shared_ptr<const Game>>(const ModuleDigest&,
                                                      std::span<const std::byte>)>
        load_module;
    /// Is told which code runs, if a file's module and another game have the same name.
    std::function<void(const std::string&)> on_conflict;
};

}  // namespace bitstep
