#include "bitstep/games.hpp"
#include "bitstep/json.hpp"
#include "bitstep/state/snapshot.hpp"
#include "fuzz/targets.hpp"

namespace bitstep::fuzz {

void exercise(World world, std::span<const Frame> frames) {
    std::string text;
    json::write_state(text, world);
    for (std::size_t i = 0; i < frames.size() + 2; ++i) {
        Frame frame = i < frames.size() ? frames[i] : Frame{.joins = {{static_cast<Seat>(i % 2)}}};
        frame.tick = 0;
        if (i > frames.size()) frame.inputs = {world.game().bot(world, 0)};

        Result<World> twin = load_snapshot(save_snapshot(world), {&world.game()});
        BITSTEP_ASSERT(twin.ok());
        const bool stepped = world.step(frame).ok();
        BITSTEP_ASSERT(twin->step(frame).ok() == stepped);
        if (!stepped) break;
        BITSTEP_ASSERT(twin->report() == world.report());
        BITSTEP_ASSERT(twin->hash_from_scratch() == world.hash());
        json::write_report(text, world.report(), world.hash());
    }
    (void)world.query_ray_all({{-3, 1, 0}, {3, -1, 1}, position_max},
                              {.responses = {{"*", Response::block}}});
    for (const Shape& shape : {Shape{Box{{1, 2, 3}}}, Shape{Capsule{1, 2}}}) {
        (void)world.query_shape_cast_all({shape, {-3, 1, 0}}, {3, -1, 1}, position_max,
                                         {.responses = {{"*", Response::block}}});
    }
    json::write_report(text, world.closing_report(), 0);
}

}  // namespace bitstep::fuzz
