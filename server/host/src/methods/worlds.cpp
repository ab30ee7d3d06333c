// Commanding, saving and closing a world.
#include <utility>

#include "bitstep/internal/command_spellings.hpp"
#include "context.hpp"
#include "methods/methods.hpp"

namespace bitstep::host {
namespace {

RpcAnswer write_save(HostContext& context, const std::string& path, const World& world,
                     bool replaces_any) {
    const std::string_view game = replaces_any ? "" : world.game().name().view();
    const RpcResult<void> saved = context.folder.replace_save(path, save_snapshot(world), game);
    if (saved)
        return ObjectBuilder{}.tick_and_hash(world.tick(), world.hash()).field("path", path).text();
    if (saved.error().reason == "disk_error") {
        context.counters.disk_failures.add();
        context.log.error("cannot save {}", saved.error().message);
    }
    return saved.error();
}

}  // namespace

void world_command(const Call& call, Room& room) {
    std::vector<Command> commands;
    call->params().set_game(room.game());
    call->params().required("commands", commands);
    if (refuses_params(call)) return;
    for (std::size_t index = 0; index < commands.size(); ++index) {
        if (const Status valid = check(commands[index], room.game()); !valid) {
            const std::string place = fmt::format("/commands/{}", index);
            return call->reply(json::invalid_params(valid.error().within(place)));
        }
    }
    if (refuses(call, room.check_running())) return;
    const Status spelt = json::check_spellings(room.world(), commands, room.queued_commands());
    if (!spelt) return call->reply(json::invalid_params(spelt.error()));
    const RpcResult<Tick> tick =
        room.queue_commands(std::move(commands), call->message().request_bytes());
    if (!refuses(call, tick)) call->reply(ObjectBuilder{}.field("tick", *tick).text());
}

void world_save(const Call& call, Room& room) {
    const std::string path = DataFolder::save_path(read_name(call->params(), "name"));
    bool replaces_any = false;
    call->params().optional("replace", replaces_any);
    if (refuses_params(call)) return;
    if (!room.has_state()) {
        return call->reply(
            refusal("limit", "world '{}' could not go back to tick {}, which is in its replay",
                    room.name(), room.tick()));
    }
    // Only the copy takes time from the ticks.
    room.post_to_disk([call, path, replaces_any, world = room.world()] {
        call->reply(
            within_memory([&] { return write_save(call->context(), path, world, replaces_any); }));
    });
}

void world_close(const Call& call, Room& room) {
    if (refuses_params(call)) return;
    const RoomStatus status = room.shared_status().read();
    const std::string result = ObjectBuilder{}
                                   .tick_and_hash(status.tick, status.hash)
                                   .field("path", status.replay)
                                   .field("result", status.result)
                                   .unless_empty("fault", status.fault.view())
                                   .text();
    room.close([call, result, kept = room.shared_from_this()](const Status& closed) {
        const RpcAnswer answer = closed ? RpcAnswer{result} : disk_refusal(closed.error());
        // The caller's reports come before the answer.
        kept->post([call, answer, kept] {
            after_catching_up(call, *kept, [call, answer] { call->reply(answer); });
        });
    });
}

}  // namespace bitstep::host
