#include "files/game_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "bitstep/modules.hpp"
#include "files/paths.hpp"

namespace bitstep::cli {
namespace {

Result<std::vector<std::string>> module_paths(const std::string& path) {
    std::error_code error;
    if (!std::filesystem::is_directory(path, error)) return std::vector{path};

    std::vector<std::string> paths;
    std::filesystem::directory_iterator entry{path, error};
    for (; !error && entry != std::filesystem::directory_iterator{}; entry.increment(error)) {
        // Editors and archivers leave hidden files beside the real ones.
        const bool is_hidden = entry->path().filename().string().starts_with('.');
        if (!is_hidden && lower_case(entry->path().extension()) == ".wasm") {
            paths.push_back(entry->path());
        }
    }
    if (error) return Error{"cannot read it: " + error.message(), path};
    if (paths.empty()) return Error{"this folder has no .wasm file", path};
    std::ranges::sort(paths);
    return paths;
}

Status add_game_file(const std::string& path, std::vector<GameFile>& files) {
    const Result<std::string> bytes = read_file(path, module_bytes_max);
    if (!bytes) return bytes.error();
    const Result<std::shared_ptr<const Game>> loaded = load_game(std::as_bytes(std::span{*bytes}));
    if (!loaded) return loaded.error();

    const Game& game = **loaded;
    for (const GameFile& other : files) {
        if (other.game->name() != game.name() || other.game->version() != game.version()) continue;
        if (module_digest(*other.game) == module_digest(game)) return {};
        return Error{fmt::format("{} is version {} of the game \"{}\" too; give only one of them",
                                 other.path, game.version(), game.name().view())};
    }
    files.push_back({path, *loaded});
    return {};
}

}  // namespace

Result<std::vector<GameFile>> load_game_files(const std::vector<std::string>& paths) {
    std::vector<GameFile> files;
    for (const std::string& given : paths) {
        const Result<std::vector<std::string>> found = module_paths(given);
        if (!found) return found.error();
        for (const std::string& path : *found) {
            const Status added = add_game_file(path, files);
            if (!added) return Error{added.error().text(), path};
        }
    }
    return files;
}

}  // namespace bitstep::cli
