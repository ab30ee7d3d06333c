// Records the golden files for scripts/golden.
//
//     record_golden FOLDER [SCENE...]
//
// A scene runs to the last of the frames in the .jsonl file beside it. With no scene, it records
// the demo of each version of each stock game as its bots play it. A replay that exists is kept.
#include <filesystem>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#include "bitstep/json.hpp"
#include "bitstep/replays/file.hpp"
#include "bitstep/replays/match.hpp"
#include "probe.hpp"
#include "support/temp_folder.hpp"

using namespace bitstep;

namespace {

namespace fs = std::filesystem;

constexpr Tick demo_ticks = 900;

Result<World> world_of(std::string_view scene_text, const Games& known) {
    const auto scene = json::read_scene(scene_text, known);
    if (!scene) return scene.error();
    return World::create(known, *scene);
}

bool is_recorded(const std::string& name) {
    return fs::exists(name + ".replay");
}

/// Writes NAME.replay, and NAME.snap from the middle of the match.
Status record_match(const std::string& name, World start, Tick ticks,
                    const std::function<Frame(const World&)>& next_frame) {
    MemoryFile replay;
    Match match = *Match::record(std::move(start), replay, {.keyframe_interval = 300});
    Bytes snapshot;
    while (match.world().tick() < ticks && !match.faulted()) {
        if (match.world().tick() <= ticks / 2) snapshot = save_snapshot(match.world());
        Status stepped = match.step(next_frame(match.world()));
        if (!stepped && !match.faulted()) return stepped;
    }
    if (auto closed = match.close(); !closed) return closed;
    if (auto saved = save_file(name + ".snap", snapshot); !saved) return saved;
    return save_file(name + ".replay", replay.bytes());
}

Status record_scene(const fs::path& folder, fs::path path) {
    if (is_recorded(folder / path.stem())) return {};
    auto world = world_of(test::contents_of(path), test::golden_games());
    if (!world) return world.error();
    const auto frames =
        json::read_frames(test::contents_of(path.replace_extension(".jsonl")), world->game());
    if (!frames) return frames.error();
    if (frames->empty()) return Error{"it has no frames"};
    auto next = frames->begin();
    return record_match(
        folder / path.stem(), *std::move(world), frames->back().tick,
        [&next](const World& now) { return next->tick == now.tick() + 1 ? *next++ : Frame{}; });
}

Frame frame_of_bots(const World& world) {
    Frame frame;
    for (Seat seat = 0; seat < world.game().demo()->seats; ++seat) {
        if (world.tick() == 0) frame.joins.push_back({.seat = seat});
        const Input input = world.game().bot(world, seat);
        if (input != world.held_input(seat)) frame.inputs.push_back(input);
    }
    return frame;
}

Status record_demo(const fs::path& folder, const Game& game) {
    const std::string name = folder / test::golden_name(game);
    if (is_recorded(name)) return {};
    if (!game.demo()) return Error{"it has no demo"};
    auto world = world_of(game.demo()->scene, {&game});
    if (!world) return world.error();
    return record_match(name, *std::move(world), demo_ticks, frame_of_bots);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 2) {
        std::cerr << "usage: record_golden FOLDER [SCENE...]\n";
        return 2;
    }
    int exit_code = 0;
    const auto note = [&exit_code](std::string_view source, const Status& status) {
        if (status) return;
        std::cerr << source << ": " << status.error().text() << '\n';
        exit_code = 1;
    };
    const fs::path folder = argv[1];
    for (int index = 2; index < argc; ++index) note(argv[index], record_scene(folder, argv[index]));
    if (argc == 2) {
        for (const Game* game : stock_games())
            note(game->name().view(), record_demo(folder, *game));
    }
    return exit_code;
}
