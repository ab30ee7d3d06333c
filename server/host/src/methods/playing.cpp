// Taking a seat, sending input, and leaving.
#include <algorithm>
#include <utility>

#include "context.hpp"
#include "crypto.hpp"
#include "methods/methods.hpp"

namespace bitstep::host {
namespace {

struct JoinRequest {
    std::optional<Seat> seat;
    std::optional<std::string> resume;
    Values data;
    Tick awaited_from = 0;
};

Refusal not_seated(const Room& room) {
    if (const Outcome<void> running = room.check_running(); !running) return running.error();
    return refusal("not_seated", "this connection has no seat in world '{}': join it first",
                   room.name());
}

Outcome<JoinRequest> read_join(const Call& call, const Room& room) {
    json::ObjectReader& params = call->params();
    JoinRequest request;
    params.optional("seat", request.seat);
    params.optional("resume", request.resume);
    params.optional("tick", request.awaited_from,
                    {0, static_cast<std::int64_t>(room.tick() + input_ticks_ahead_max)});
    if (const json::Tree* data = params.take("data")) {
        const json::ReadOptions options{.game = &room.game(),
                                        .declared = &room.game().schema().join_data};
        params.note("data", json::read(*data, request.data, options));
    }
    if (const Outcome<void> checked = check_params(call); !checked) return checked.error();
    if (const Status valid = check(Join{.data = request.data}, room.game()); !valid) {
        return json::invalid_params(valid.error());
    }
    if (const std::optional<Seat> granted = call->scratch().grant.seat) {
        if (request.seat.value_or(*granted) != *granted) {
            return refusal("forbidden", "this ticket is for seat {} only", *granted);
        }
        request.seat = granted;
    }
    return request;
}

Answer describe_seat(const Call& call, Room& room, std::string_view secret) {
    const Tenant* tenant = room.seats().held_by(*call);
    if (tenant == nullptr) return not_seated(room);
    return Object{}
        .field("seat", tenant->seat())
        .field("resume", secret)
        .field("next_tick", room.next_input_tick(*tenant))
        .field("tick", room.tick())
        .field("queued", tenant->inputs.size())
        .field("pacing", pacing_name(room.setup().pacing))
        .field("tick_rate", room.tick_rate())
        .text();
}

void connect_player(const Call& call, Room& room, Tenant& tenant) {
    tenant.session = call;
    call->attach(room.shared_from_this());
    room.people_changed();
}

void admit_player(const Call& call, Room& room, Tenant& tenant, const std::string& secret,
                  Tick awaited_from) {
    const Tick stored_tick = tenant.tenancy.join_tick;
    room.seats().admit(tenant);
    tenant.awaited_from = std::max(tenant.awaited_from, awaited_from);
    const bool has_moved = tenant.tenancy.join_tick != stored_tick;
    room.people_changed();
    if (!has_moved) return call->finish(describe_seat(call, room, secret));
    // Ticks closed meanwhile, and a restart would take a join that is overdue for one that has
    // left.
    room.store_seats(
        [call, &room, secret](const Status&) { call->finish(describe_seat(call, room, secret)); });
}

Answer take_seat(const Call& call, Room& room, JoinRequest request) {
    const Outcome<Seat> seat = room.seats().choose(request.seat);
    if (!seat) return seat.error();
    Runtime& runtime = call->context().runtime;
    const std::string secret = random_secret(runtime);
    Tenant& tenant = room.seats().take({*seat, std::move(request.data)}, secret, runtime.now());
    connect_player(call, room, tenant);

    // The join takes effect, and the secret is handed out, only once they would outlive a crash.
    room.store_seats(
        [call, &room, secret, awaited_from = request.awaited_from](const Status& stored) {
            Tenant* taken = room.seats().with_secret(secret);
            if (taken == nullptr) return call->finish(not_seated(room));
            if (stored) return admit_player(call, room, *taken, secret, awaited_from);
            room.seats().withdraw(*taken);
            room.people_changed();
            // The file may have the seat even though writing it failed.
            room.store_seats(
                [call, stored](const Status&) { call->finish(disk_refusal(stored.error())); });
        });
    return later();
}

Answer resume_seat(const Call& call, Room& room, Tenant& tenant, std::string_view secret) {
    if (tenant.session && tenant.session != call) {
        tenant.session->notify(
            "seat_lost", Object{}.field("world", room.name()).field("seat", tenant.seat()).text());
    }
    connect_player(call, room, tenant);
    return describe_seat(call, room, secret);
}

Outcome<void> read_offer(const Call& call, const Game& game, Offer& offer) {
    if (const auto& plain = call->exchange().plain_input()) {
        offer.stamp = plain->tick;
        offer.input = plain->input;
        return {};
    }
    json::ObjectReader& params = call->params();
    params.set_game(game);
    params.optional("tick", offer.stamp);
    params.optional("buttons", offer.input.buttons);
    params.optional("axes", offer.input.axes, internal::around_zero(position_max));
    params.optional("actions", offer.input.actions);
    if (Outcome<void> checked = check_params(call); !checked) return checked;
    if (const Status valid = check(offer.input, game); !valid) {
        return json::invalid_params(valid.error());
    }
    return {};
}

}  // namespace

Answer join(const Call& call, Room& room) {
    Outcome<JoinRequest> request = read_join(call, room);
    if (!request) return request.error();
    if (const Outcome<void> running = room.check_running(); !running) return running.error();

    Tenant* resumed = request->resume ? room.seats().with_secret(*request->resume) : nullptr;
    if (request->resume &&
        (resumed == nullptr || request->seat.value_or(resumed->seat()) != resumed->seat())) {
        return refusal("wrong_resume", "the resume secret is wrong, or its seat was given up");
    }
    if (const Tenant* own = room.seats().held_by(*call); own != nullptr && own != resumed) {
        return refusal("already_seated", "this connection already has seat {}", own->seat());
    }
    if (resumed != nullptr) return resume_seat(call, room, *resumed, *request->resume);
    return take_seat(call, room, *std::move(request));
}

Answer leave(const Call& call, Room& room) {
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    const Tenant* tenant = room.seats().held_by(*call);
    if (tenant == nullptr) return not_seated(room);
    room.unseat(tenant->seat(), "left");
    room.people_changed();
    // The player has left whatever the disk does, and a failure is logged.
    room.store_seats([call](const Status&) { call->finish(nothing()); });
    return later();
}

Answer input(const Call& call, Room& room) {
    Tenant* tenant = room.seats().held_by(*call);
    if (tenant == nullptr) return not_seated(room);

    Offer offer{.bytes = call->exchange().request_bytes()};
    const Outcome<void> read = read_offer(call, room.game(), offer);
    offer.input.seat = tenant->seat();
    const std::optional<Tick> stamp = offer.stamp;
    const Outcome<Tick> tick = read ? room.queue_input(*tenant, std::move(offer)) : read.error();
    const bool is_notification = call->exchange().is_notification();
    if (!tick) {
        if (is_notification) {
            call->notify("input_refused", Object{}
                                              .field("world", room.name())
                                              .field("tick", stamp)
                                              .field("reason", tick.error().reason)
                                              .field("message", tick.error().message)
                                              .text());
        }
        return tick.error();
    }
    call->finish(is_notification ? nothing() : Object{}.field("tick", *tick).text());
    room.inputs_changed();
    return later();
}

}  // namespace bitstep::host
