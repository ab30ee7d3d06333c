#include "room/room.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "context.hpp"
#include "session/session.hpp"

namespace bitstep::host {

Room::Room(Context& context, RoomSetup setup, const std::vector<Tenancy>& tenancies,
           Recording::Owner recording)
    : context_(context),
      setup_(std::move(setup)),
      recording_(std::move(recording)),
      game_(world().game()),
      tick_rate_(world().tick_rate()),
      executor_(context.runtime.make_executor(Lane::ticks)),
      disk_executor_(context.runtime.make_executor(Lane::disk)),
      alarm_(executor_->make_alarm()),
      tick_(world().tick()),
      seats_(setup_.seats, tenancies, world(), context.runtime.now()),
      audience_(setup_.name),
      recent_hashes_{hash()},
      clock_(tick_rate_, context.runtime.now()),
      last_used_(context.runtime.now()) {
    board_.end_tick(tick(), hash());
    show_standing();
}

std::optional<std::uint64_t> Room::recent_hash(Tick tick) const {
    if (tick > this->tick() || this->tick() - tick >= recent_hashes_.size()) return std::nullopt;
    return recent_hashes_[recent_hashes_.size() - 1 - (this->tick() - tick)];
}

void Room::touch() {
    last_used_ = context_.runtime.now();
}

void Room::post_departure(std::shared_ptr<Session> session) {
    post([self = shared_from_this(), session = std::move(session)] {
        self->audience_.remove(*session);
        if (Tenant* tenant = self->seats_.held_by(*session)) {
            tenant->session.reset();
            tenant->away_since = self->context_.runtime.now();
        }
        self->people_changed();
    });
}

void Room::people_changed() {
    touch();
    show_standing();
    wake();
}

void Room::subscriber_came() {
    touch();
    show_standing();
}

void Room::show_standing() {
    Standing standing{.status = is_gathering() ? "waiting" : "running",
                      .fault = world().fault(),
                      .result = result(),
                      .subscribers = audience_.size()};
    if (phase_ == Phase::faulted) standing.status = "faulted";
    if (phase_ == Phase::stopped) standing.status = "stopped";
    if (phase_ == Phase::gone) standing.status = "closing";
    for (const Tenant& tenant : seats_.tenants()) {
        standing.players.push_back({tenant.seat(), tenant.session
                                                       ? std::optional{tenant.session->address()}
                                                       : std::nullopt});
    }
    board_.show(std::move(standing));
}

void Room::announce(std::string_view method, std::string_view params) {
    audience_.notify(method, params);
    for (const Tenant& tenant : seats_.tenants()) {
        if (tenant.session && audience_.find(*tenant.session) == nullptr) {
            tenant.session->notify(method, params);
        }
    }
}

Outcome<Tick> Room::queue_commands(std::vector<Command> commands, std::size_t bytes) {
    if (commands.empty()) return tick() + 1;
    const std::size_t count_max = std::min(context_.settings.tick_commands_max, commands_max);
    if (commands_.size() + commands.size() > count_max) {
        return refusal("limit", "one tick has a limit of {} commands", count_max);
    }
    if (!commands_.empty() && command_bytes_ + bytes > queued_command_bytes_max) {
        return refusal("limit", "the commands of one tick have a limit of {} bytes",
                       queued_command_bytes_max);
    }
    // Either way all are queued or, if memory runs out, none.
    if (commands_.empty()) {
        commands_ = std::move(commands);
    } else {
        commands_.insert(commands_.end(), std::move_iterator{commands.begin()},
                         std::move_iterator{commands.end()});
    }
    command_bytes_ += bytes;
    return tick() + 1;
}

Outcome<Tick> Room::queue_input(Tenant& tenant, Offer offer) {
    const bool lockstep = setup_.pacing == Pacing::lockstep;
    const Tick first = std::max(tick() + 1, tenant.tenancy.join_tick);
    return tenant.inputs.add(std::move(offer), {first, tick() + input_ticks_ahead_max, lockstep});
}

Tick Room::next_input_tick(const Tenant& tenant) const {
    const Tick first = std::max(tick() + 1, tenant.awaited_from);
    return setup_.pacing == Pacing::lockstep ? tenant.inputs.first_gap(first) : first;
}

void Room::unseat(Seat seat, const Text& reason) {
    seats_.give_up(seat, reason);
    // So that all who finally fill the seats start at the same tick.
    if (is_gathering()) seats_.forget_visits();
}

void Room::store_seats(Completion done) {
    awaiting_store_.push_back(std::move(done));
    if (!is_storing_) write_seats();
}

void Room::write_seats() {
    auto waiting = std::exchange(awaiting_store_, {});
    if (const Outcome<void> running = check_running(); !running) {
        for (const Completion& done : waiting) done(Error{running.error().message});
        return;
    }
    WorldFile file{setup_, replay_path()};
    for (const Tenant& tenant : seats_.tenants()) file.tenancies.push_back(tenant.tenancy);

    // Changes that come during this write share the next one.
    is_storing_ = true;
    post_to_disk([self = shared_from_this(), file = std::move(file), waiting = std::move(waiting)] {
        const Status status = write_world_file(self->context_.folder, file);
        if (!status) {
            self->context_.counters.disk_failures.add();
            self->context_.log.error("cannot store the seats: {}", status.error().text());
        }
        self->post([self, waiting, status] {
            for (const Completion& done : waiting) done(status);
            self->is_storing_ = false;
            if (!self->awaiting_store_.empty()) self->write_seats();
        });
    });
}

}  // namespace bitstep::host
