#include "context.hpp"

#include <fmt/format.h>

namespace bitstep::cli {

Games Context::loaded_games() const {
    Games loaded;
    for (const GameFile& file : game_files) loaded.push_back(file.game.get());
    return loaded;
}

Games Context::games() const {
    const Games loaded = loaded_games();
    Games visible = server_games();
    std::erase_if(visible, [&loaded](const Game* game) {
        return module_of(*game) == nullptr && find_game(loaded, game->name().view()).ok();
    });
    return visible;
}

Games Context::server_games() const {
    Games all = linked;
    for (const GameFile& file : game_files) all.push_back(file.game.get());
    return all;
}

GameFinder Context::finder() const {
    GameFinder found{linked};
    found.overrides = loaded_games();
    found.on_conflict = [this](const std::string& conflict) {
        if (conflicts.insert(conflict).second) warn(conflict);
    };
    return found;
}

Exit Context::fail(std::string_view message) const {
    err << "bitstep: error: " << printable(message) << '\n';
    return Exit::error;
}

Exit Context::fail(std::string_view file, const Error& error) const {
    return fail(fmt::format("{}: {}", file, error.text()));
}

void Context::warn(std::string_view message) const {
    err << "bitstep: warning: " << printable(message) << '\n';
}

std::string printable(std::string_view text) {
    std::string shown;
    for (const char byte : text) {
        const auto code = static_cast<unsigned char>(byte);
        if (code < 0x20 || code == 0x7F) {
            shown += fmt::format("\\x{:02x}", code);
        } else {
            shown += byte;
        }
    }
    return shown;
}

}  // namespace bitstep::cli
