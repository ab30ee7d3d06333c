#include "bitstep/host/host.hpp"

#include <utility>

#include "bitstep/internal/plain_text.hpp"
#include "context.hpp"
#include "room/opening.hpp"
#include "room/room.hpp"
#include "session/session.hpp"

namespace bitstep::host {

Status check(const Settings& settings) {
    // Trimmed, it would be no token, which lets everyone in.
    if (!settings.token.empty() && internal::trimmed(settings.token).empty()) {
        return Error{"BITSTEP_TOKEN is only white space"};
    }
    return {};
}

Result<std::unique_ptr<Host>> Host::start(Settings settings, Games games, Runtime& runtime,
                                          Disk& disk) {
    if (const Status valid = check(settings); !valid) return valid.error();
    settings.token = std::string{internal::trimmed(settings.token)};

    auto context = std::make_unique<Context>(std::move(settings), std::move(games), runtime, disk);
    if (context->settings.viewed_file.empty()) {
        const auto worlds = context->folder.open();
        if (!worlds) return worlds.error();
        resume_rooms(*context, *worlds);
        context->folder.prune_replays();
    }
    return std::make_unique<Host>(std::move(context));
}

Host::Host(std::unique_ptr<Context> context) : context_(std::move(context)) {}
Host::~Host() = default;

std::shared_ptr<Receiver> Host::connect(std::shared_ptr<Connection> connection,
                                        const ConnectionInfo& info) {
    auto session = std::make_shared<Session>(*context_, std::move(connection), info);
    session->open(info.token);
    return session;
}

void Host::stop(Task done) {
    for (const auto& session : context_->sessions.stop()) {
        session->close(shutdown_refusal());
    }
    context_->rooms.stop(std::move(done));
}

Statistics Host::statistics() const {
    const Instant deadline = context_->runtime.now() - context_->settings.watchdog_timeout;
    Statistics statistics = context_->counters.totals();
    statistics.connections = context_->sessions.size();
    for (const auto& room : context_->rooms.all()) {
        ++statistics.worlds;
        if (room->board().is_stuck(deadline)) ++statistics.stuck_worlds;
    }
    return statistics;
}

void Host::check_for_stuck_worlds() {
    const Duration timeout = context_->settings.watchdog_timeout;
    const Instant deadline = context_->runtime.now() - timeout;
    for (const auto& room : context_->rooms.all()) {
        NoticeBoard& board = room->board();
        if (!board.is_stuck(deadline) || !board.mark_named()) continue;
        context_->log.error("world '{}' is stuck: tick {} has not ended after {} ms", room->name(),
                            board.read().tick + 1, timeout / std::chrono::milliseconds{1});
    }
}

}  // namespace bitstep::host
