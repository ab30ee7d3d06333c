#include <algorithm>

#include "bitstep/games.hpp"
#include "bitstep/json.hpp"
#include "bitstep/levels.hpp"
#include "fuzz/targets.hpp"

namespace bitstep::fuzz {
namespace {

// A few bytes can rightly ask for a vast map, which would only slow the search.
void exercise_scene(const Scene& scene) {
    Result<World> world = World::create(stock_games(), scene);
    if (world && std::int64_t{world->map_width()} * world->map_height() < 100'000) {
        exercise(*std::move(world));
    }
}

}  // namespace

void scene(std::string_view input) {
    const Result<Scene> read = json::read_scene(input, stock_games());
    if (!read) return;
    std::string text;
    json::write_scene(text, *read);
    BITSTEP_ASSERT(*json::read_scene(text, stock_games()) == *read);
    exercise_scene(*read);
}

void frames(std::string_view input) {
    static const std::vector<World> worlds = [] {
        std::vector<World> demos;
        for (const Game* game : latest_games(stock_games())) {
            demos.push_back(*World::create(*game, *json::read_scene(game->demo()->scene, {game})));
        }
        return demos;
    }();
    const World& world = worlds[input.size() % worlds.size()];
    const Result<std::vector<Frame>> read = json::read_frames(input, world.game());
    if (!read) return;
    for (const Frame& frame : *read) {
        std::string text;
        json::write_frame(text, frame);
        BITSTEP_ASSERT(*json::read_frame(text, world.game()) == frame);
    }
    exercise(world, std::span{*read}.first(std::min<std::size_t>(read->size(), 8)));
}

// The input is a level, and then its other files. A line such as "--- set.tsx" starts each file.
void level(std::string_view input) {
    static constexpr std::string_view separator = "\n--- ";
    const auto first_file = [](std::string_view text) {
        return text.substr(0, text.find(separator));
    };
    const auto read_file = [&](const std::string& path) -> Result<std::string> {
        const std::string header = std::string{separator} + path + '\n';
        const std::size_t start = input.find(header);
        if (start == std::string_view::npos) return Error{"no such file"};
        return std::string{first_file(input.substr(start + header.size()))};
    };
    for (levels::Options options :
         {levels::Options{.solid = {"Ground"}, .one_way = {"Ledges"}},
          levels::Options{.trigger = {"Ground"}, .marker = {"Ledges"}},
          levels::Options{.solid = {"Ground:collides=true"}, .trigger = {"Ledges"}}}) {
        options.read_file = read_file;
        const Result<levels::Imported> imported = levels::import_level(first_file(input), options);
        if (imported) exercise_scene(imported->scene);
    }
}

}  // namespace bitstep::fuzz
