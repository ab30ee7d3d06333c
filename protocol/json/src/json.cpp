#include "bitstep/json.hpp"

#include <algorithm>
#include <vector>

#include "bitstep/internal/json_reader.hpp"
#include "bitstep/internal/json_writer.hpp"
#include "bitstep/internal/scene_warnings.hpp"

namespace bitstep::json {
namespace {

// A frame may give input to a seat that never joined, and that is state too.
void write_seats(Writer& state, const World& world) {
    const std::vector<Seat> occupied = world.seats();
    state.key("seats").begin_array();
    for (Seat seat = 0; seat < seats_max; ++seat) {
        const bool joined = std::ranges::binary_search(occupied, seat);
        const Input held = world.held_input(seat);
        const Values vars = world.seat_vars(seat);
        if (!joined && held == Input{.seat = seat} && vars.empty()) continue;
        state.begin_object()
            .flattened(held)
            .field("joined", joined)
            .field("vars", vars)
            .end_object();
    }
    state.end_array();
}

}  // namespace

Result<Scene> read_scene(std::string_view text, const Games& known) {
    return read_text<Scene>(text, {.games = &known});
}

Result<Scene> read_scene(std::string_view text, const Games& known,
                         std::vector<std::string>& warnings) {
    const Result<Document> document = parse(text);
    if (!document) return document.error();
    Scene scene;
    if (const Status status = read(**document, scene, {.games = &known}); !status) {
        return status.error();
    }
    warnings = scene_warnings(**document, scene);
    return scene;
}

Result<Frame> read_frame(std::string_view text, const Game& game) {
    return read_text<Frame>(text, {.game = &game});
}

Result<FullReport> read_report(std::string_view text, const Game* game) {
    return read_text<FullReport>(text, {.game = game, .lenient = true});
}

void write_scene(std::string& out, const Scene& scene) {
    Writer{out}.value(scene);
}

void write_frame(std::string& out, const Frame& frame) {
    Writer{out}.value(frame);
}

void write_state(std::string& out, const World& world) {
    Writer state{out};
    state.begin_object().field("tick", world.tick()).field("hash", Hash{world.hash()});
    state.field("game", world.game().name()).field("game_version", world.game().version());
    state.field("rules", world.rules()).field("tick_rate", world.tick_rate());
    state.field("time", world.time()).field("paused", world.paused());
    state.actors_of(world).field("vars", world.vars()).field("overlaps", world.overlaps());

    write_seats(state, world);

    if (world.map_height() > 0) state.field("map", world.map());
    if (const std::optional<Solids> solids = world.solids()) state.field("solids", *solids);
    if (world.result()) state.field("result", *world.result());
    if (!world.fault().empty()) state.field("fault", world.fault());
    state.end_object();
}

}  // namespace bitstep::json
