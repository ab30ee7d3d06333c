#include "methods/source.hpp"

#include <utility>

#include "context.hpp"
#include "methods/methods.hpp"

namespace bitstep::host {
namespace {

/// Writing out a world of more actors or map cells than this would delay its ticks.
constexpr std::size_t small_world_actors = 256;
constexpr std::int64_t small_world_cells = 65'536;

bool is_small(const World& world) {
    return world.actor_count() <= small_world_actors &&
           std::int64_t{world.map_width()} * world.map_height() <= small_world_cells;
}

Answer use_archive(const Call& call, const std::string& path, std::function<Answer(Archive&)> use) {
    return continue_on(Lane::work, call, [call, path, use = std::move(use)]() -> Answer {
        std::unique_ptr<Archive>& archive = call->scratch().archive;
        if (!archive || !archive->is_current(path)) {
            auto opened = Archive::open(call->context(), path);
            if (!opened) return opened.error();
            archive = *std::move(opened);
        }
        return use(*archive);
    });
}

std::function<Answer(Archive&)> at_tick(std::optional<Tick> tick, Reader reader) {
    return [tick, reader = std::move(reader)](Archive& archive) -> Answer {
        const Outcome<Moment> moment = archive.seek(tick);
        if (!moment) return moment.error();
        return reader(*moment);
    };
}

Answer read_room(const Call& call, Room& room, Tick tick, Reading reading, const Reader& reader) {
    if (tick != room.tick() || reading == Reading::recorded || !room.is_whole()) {
        return read_past(call, room, tick, reader);
    }
    if (reading == Reading::brief || is_small(room.world())) return reader(room.moment());
    return continue_on(Lane::work, call, [reader, world = room.world(), hash = room.hash()] {
        return reader({world, Report{}, Frame{}, hash});
    });
}

}  // namespace

Source Source::read_without_tick(json::ObjectReader& params) {
    Source source;
    params.optional("path", source.path);
    if (source.path.empty()) {
        source.world = read_name(params, "world");
    } else if (params.take("world") != nullptr) {
        params.note("path", Error{"expected a world or a path, not both"});
    }
    return source;
}

Source Source::read(json::ObjectReader& params) {
    Source source = read_without_tick(params);
    params.optional("tick", source.tick);
    return source;
}

Answer read_source(const Call& call, const Source& source, Reading reading, Reader reader) {
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    if (source.world.empty())
        return use_stored(call, source.path, at_tick(source.tick, std::move(reader)));
    return enter_room(
        call, source.world,
        [tick = source.tick, reading, reader = std::move(reader)](const Call& caller, Room& room) {
            return read_room(caller, room, tick.value_or(room.tick()), reading, reader);
        });
}

Answer read_past(const Call& call, const Room& room, Tick tick, Reader reader) {
    if (tick < room.first_tick() || tick > room.tick()) {
        return refusal("unknown_tick", "world '{}' has no tick {}: it has {} to {}", room.name(),
                       tick, room.first_tick(), room.tick());
    }
    return use_archive(call, room.replay_path(), at_tick(tick, std::move(reader)));
}

Answer use_stored(const Call& call, const std::string& path, std::function<Answer(Archive&)> use) {
    if (call->scratch().grant.role != Role::owner) {
        return refusal("forbidden", "a ticket does not allow reading a path");
    }
    return use_archive(call, path, std::move(use));
}

}  // namespace bitstep::host
