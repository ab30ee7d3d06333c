// What worlds there are. It reads their notice boards, and so never waits for a tick.
#include "context.hpp"
#include "methods/methods.hpp"
#include "methods/source.hpp"

namespace bitstep::host {
namespace {

std::string room_text(const std::shared_ptr<Room>& room, Role reader) {
    const auto player_text = [reader](const Standing::Player& player) {
        Object entry;
        entry.field("seat", player.seat).field("connected", player.address.has_value());
        if (reader == Role::owner) entry.field("address", player.address);
        return entry.text();
    };
    const auto [tick, hash, standing] = room->board().read();
    return Object{}
        .field("world", room->name())
        .tick_and_hash(tick, hash)
        .field("first_tick", room->first_tick())
        .field("path", room->replay_path())
        .field("game", room->game().name())
        .field("tick_rate", room->tick_rate())
        .field("status", standing.status)
        .unless_empty("fault", standing.fault.view())
        .field("result", standing.result)
        .field("pacing", pacing_name(room->setup().pacing))
        .field("seats", room->setup().seats)
        .list("players", standing.players, player_text)
        .field("subscribers", standing.subscribers)
        .text();
}

Answer describe_stored(const std::string& path, Archive& archive) {
    const Outcome<Extent> extent = archive.extent();
    if (!extent) return extent.error();
    const Outcome<Moment> last = archive.seek(extent->last_tick);
    if (!last) return last.error();
    const World& world = last->world;
    return Object{}
        .tick_and_hash(world.tick(), world.hash())
        .field("first_tick", extent->first_tick)
        .field("path", path)
        .field("game", world.game().name())
        .field("tick_rate", world.tick_rate())
        .field("closed", extent->closed)
        .unless_empty("fault", extent->fault.view())
        .field("result", world.result())
        .text();
}

}  // namespace

Answer world_list(const Call& call) {
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    const Grant& grant = call->scratch().grant;
    std::vector<std::shared_ptr<Room>> rooms;
    if (grant.role == Role::owner) {
        rooms = call->context().rooms.all();
    } else if (const auto own = find_room(call, grant.world)) {
        rooms.push_back(*own);
    }
    const auto describe = [&grant](const auto& room) { return room_text(room, grant.role); };
    return Object{}.list("worlds", rooms, describe).text();
}

Answer world_info(const Call& call) {
    const Source source = Source::read_without_tick(call->params());
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    if (source.world.empty()) {
        return use_stored(call, source.path, [path = source.path](Archive& archive) {
            return describe_stored(path, archive);
        });
    }
    const auto room = find_room(call, source.world);
    if (!room) return room.error();
    return room_text(*room, call->scratch().grant.role);
}

}  // namespace bitstep::host
