// Listing worlds. It reads the rooms' shared status, and so never waits for a tick.
#include "context.hpp"
#include "methods/methods.hpp"
#include "methods/source.hpp"

namespace bitstep::host {
namespace {

std::string room_text(Room& room, Role reader) {
    const auto occupant_text = [reader](const RoomStatus::Occupant& occupant) {
        ObjectBuilder entry;
        entry.field("seat", occupant.seat).field("connected", occupant.address.has_value());
        if (reader == Role::owner) entry.field("address", occupant.address);
        return entry.text();
    };
    const RoomStatus status = room.shared_status().read();
    return ObjectBuilder{}
        .field("world", room.name())
        .tick_and_hash(status.tick, status.hash)
        .field("first_tick", status.first_tick)
        .field("path", status.replay)
        .field("game", status.game)
        .field("game_version", status.game_version)
        .field("rules", status.rules)
        .unless_empty("module", status.module)
        .field("tick_rate", status.tick_rate)
        .field("status", world_status_names[static_cast<std::size_t>(status.status)])
        .field("overloaded", status.is_overloaded)
        .unless_empty("fault", status.fault.view())
        .field("result", status.result)
        .field("pacing", name_of(status.setup.pacing))
        .field("seats", status.setup.seats)
        .list("players", status.occupants, occupant_text)
        .field("subscribers", status.subscribers)
        .text();
}

RpcAnswer list_rooms(const Call& call) {
    const Grant& grant = call->state().grant;
    std::vector<std::shared_ptr<Room>> rooms;
    if (grant.role == Role::owner) {
        rooms = call->context().rooms.all();
    } else if (const auto own = find_room(call, grant.world);
               own && (*own)->shared_status().admits(grant)) {
        rooms.push_back(*own);
    }
    const auto describe = [&grant](const auto& room) { return room_text(*room, grant.role); };
    return ObjectBuilder{}.list("worlds", rooms, describe).text();
}

void describe_room(const Call& call, Room& room) {
    call->reply(room_text(room, call->state().grant.role));
}

RpcAnswer describe_stored(const std::string& path, ReplayCursor& cursor) {
    const RpcResult<TickRange> range = cursor.tick_range();
    if (!range) return range.error();
    const RpcResult<TickView> last = cursor.seek(range->last_tick);
    if (!last) return last.error();
    const World& world = last->world;
    return ObjectBuilder{}
        .tick_and_hash(world.tick(), world.hash())
        .field("first_tick", range->first_tick)
        .field("path", path)
        .field("game", world.game().name())
        .field("game_version", world.game().version())
        .field("rules", world.rules())
        .unless_empty("module", module_hex(world.game()))
        .field("tick_rate", world.tick_rate())
        .field("closed", range->closed)
        .unless_empty("fault", range->fault.view())
        .field("result", world.result())
        .text();
}

}  // namespace

void world_list(const Call& call) {
    if (refuses_params(call)) return;
    call->context().rooms.after_start(
        [call] { call->reply(within_memory([&] { return list_rooms(call); })); });
}

void world_info(const Call& call) {
    const Source source = Source::read_without_tick(call->params());
    if (refuses_params(call)) return;
    if (source.world.empty()) {
        return use_stored(call, source.path, [path = source.path](ReplayCursor& cursor) {
            return describe_stored(path, cursor);
        });
    }
    const auto room = find_room(call, source.world);
    if (refuses(call, room)) return;
    const SharedStatus& status = (*room)->shared_status();
    const bool is_admitted = call->is_owner() || status.admits(call->state().grant);
    if (is_admitted && status.status() != WorldStatus::resuming) return describe_room(call, **room);
    enter_room(call, source.world, Access::status, describe_room);
}

}  // namespace bitstep::host
