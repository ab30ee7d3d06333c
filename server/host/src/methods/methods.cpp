#include "methods/methods.hpp"

#include <utility>

#include "context.hpp"
#include "store/paths.hpp"

namespace bitstep::host {

Answer continue_on(Lane lane, const Call& call, std::function<Answer()> work) {
    post_to(lane, call->context().runtime,
            [call, work = std::move(work)] { conclude(call, work); });
    return later();
}

Outcome<void> check_params(const Call& call) {
    if (const Status status = call->params().finish(); !status) {
        return json::invalid_params(status.error());
    }
    return {};
}

std::string read_name(json::ObjectReader& params, std::string_view key) {
    std::string name;
    const json::Tree* value = params.take_required(key);
    if (value == nullptr) return name;
    params.note(key, json::read(*value, name));
    if (!is_valid_name(name)) {
        params.note(key, Error{fmt::format("expected a name of 1 to {} letters, digits, _ or -",
                                           name_length_max)});
    }
    return name;
}

Outcome<std::shared_ptr<Room>> find_room(const Call& call, const std::string& name) {
    const Grant& grant = call->scratch().grant;
    const bool is_guest = grant.role != Role::owner;
    // Before the search, so that a guest cannot learn which other worlds there are.
    if (is_guest && name != grant.world) {
        return refusal("forbidden", "this ticket is for world '{}' only", grant.world);
    }
    std::shared_ptr<Room> room = call->context().rooms.find(name);
    if (!room || (is_guest && room->setup().id != grant.world_id)) {
        return refusal("unknown_world", "there is no world '{}'", name);
    }
    return room;
}

Answer enter_room(const Call& call, const std::string& name, RoomMethod method) {
    auto found = find_room(call, name);
    if (!found) return found.error();
    const std::shared_ptr<Room>& room = *found;
    room->post([call, room, method = std::move(method)] {
        if (room->is_gone()) return call->finish(room->check_running().error());
        room->touch();
        conclude(call, [&] { return method(call, *room); });
    });
    return later();
}

}  // namespace bitstep::host
