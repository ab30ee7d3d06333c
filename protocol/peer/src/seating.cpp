#include "seating.hpp"

namespace bitstep::peer {
namespace {

constexpr PeerTime join_pause = std::chrono::seconds{1};
// Under manual pacing no clock bounds them. Beyond this, changes merge into the next input.
constexpr std::size_t manual_inputs_max = 8;

}  // namespace

Seating::Seating(const PeerConfig& config, Link& link, PeerListener& listener)
    : config_(&config),
      link_(&link),
      listener_(&listener),
      outbox_(listener),
      stage_(config.spectate ? Stage::watching : Stage::seatless),
      secret_(config.resume) {}

PeerTime Seating::wake_at() const {
    if (stage_ == Stage::seatless && join_at_ > link_->now()) return join_at_;
    return is_playing() ? clock_.wake_at() : PeerTime::max();
}

void Seating::describe(PeerStatus& status) const {
    status.seat = seat_;
    status.resume = secret_;
    status.actions_pending = outbox_.actions_pending();
    status.actions_lost = outbox_.actions_lost();
}

void Seating::connected() {
    // At once, since a lockstep world is waiting for this seat.
    if (stage_ == Stage::seatless && !secret_.empty()) {
        ask(in_world(config_->world).add("resume", secret_));
    }
}

void Seating::disconnected() {
    if (stage_ == Stage::asking) ++stray_joins_;
    if (stage_ != Stage::watching) stage_ = Stage::seatless;
}

void Seating::turned_away() {
    if (stage_ == Stage::asking) stage_ = Stage::seatless;
}

void Seating::frames_skipped() {
    if (outbox_.inputs_in_flight() > 0) outbox_.give_up(ActionLoss::unknown);
    clock_ = {};
    if (pacing_ != Pacing::lockstep) last_sent_ = 0;
}

void Seating::dropped(Tick last_seated) {
    if (stage_ != Stage::reconciling && !is_playing()) return;
    stage_ = Stage::seatless;
    horizon_ = last_seated;
    seat_.reset();
    secret_.clear();
}

void Seating::displaced() {
    if (stray_joins_ > 0) {
        --stray_joins_;
        return;
    }
    // Taking it back would start a tug of war between two programs with one secret.
    stage_ = Stage::watching;
    seat_.reset();
    outbox_.give_up(ActionLoss::unknown);
}

void Seating::received(Tick tick) {
    if (stage_ != Stage::reconciling || tick < horizon_) return;
    outbox_.take_back(queued_);
    stage_ = Stage::playing;
}

void Seating::join_if_due(Tick received, std::uint32_t tick_rate) {
    if (stage_ != Stage::seatless || received < horizon_ || link_->now() < join_at_) return;
    // Inputs for a seat that has been lost must not act for the next.
    if (was_seated_) outbox_.give_up(ActionLoss::dropped);
    Params params = in_world(config_->world);
    params.add("seat", config_->seat);
    if (!config_->join_data.empty()) params.add_json("data", config_->join_data);
    // One round trip for the answer and one for the first input, during which nobody should wait.
    const Tick lead = InputClock::lead(link_->round_trip(), tick_rate);
    if (received > 0) params.add("tick", received + 2 * lead);
    ask(params);
}

void Seating::ask(const Params& params) {
    stage_ = Stage::asking;
    link_->request(
        "join", params, [this](const json::Tree& result) { return take_seat(result); },
        [this](const json::RpcError& error) { return take_refusal(error); });
}

Status Seating::take_seat(const json::Tree& result) {
    Seat seat = 0;
    std::string secret;
    std::string pacing;
    Tick next_tick = 0;
    json::ObjectReader reader{result};
    reader.required("seat", seat);
    reader.required("resume", secret);
    reader.required("pacing", pacing);
    reader.required("next_tick", next_tick, {1, INT64_MAX});
    reader.required("tick", horizon_);
    reader.required("queued", queued_);
    if (Status status = reader.status(); !status) return status;

    pacing_ = pacing == "lockstep" ? Pacing::lockstep
              : pacing == "manual" ? Pacing::manual
                                   : Pacing::realtime;
    // Under other pacing, stamps only have to keep rising.
    if (pacing_ == Pacing::lockstep) last_sent_ = next_tick - 1;
    seat_ = seat;
    secret_ = secret;
    was_seated_ = true;
    stage_ = Stage::reconciling;
    return {};
}

bool Seating::take_refusal(const json::RpcError& error) {
    stage_ = Stage::seatless;
    if (error.reason == "wrong_resume") {
        seat_.reset();
        secret_.clear();
        return true;
    }
    // The one in the way may be this peer's former self, which will time out.
    const bool occupied = error.reason == "world_full" || error.reason == "seat_taken";
    if (!occupied || (!was_seated_ && stray_joins_ == 0)) return false;
    join_at_ = link_->now() + join_pause;
    return true;
}

bool Seating::input_due(Tick received, std::uint32_t tick_rate) {
    if (!is_playing()) return false;
    if (pacing_ == Pacing::manual) return outbox_.inputs_in_flight() < manual_inputs_max;
    const std::uint32_t lead = InputClock::lead(link_->round_trip(), tick_rate);
    clock_.advance(link_->now(), received, lead, tick_rate);
    return clock_.tick() > last_sent_;
}

void Seating::send_input() {
    if (pacing_ == Pacing::lockstep) {
        while (last_sent_ < clock_.tick() && is_playing()) send(++last_sent_);
        return;
    }
    last_sent_ = clock_.tick();
    if (outbox_.has_news()) send(last_sent_);
}

void Seating::send(Tick tick) {
    const Input input = outbox_.take(seat(), tick);
    const auto stamp = pacing_ == Pacing::manual ? std::nullopt : std::optional{tick};
    link_->notify("input", internal::input_params(config_->world, input, stamp));
    listener_->on_input(tick, input);
}

void Seating::leave() {
    if (stage_ != Stage::seatless && stage_ != Stage::watching) {
        link_->notify("leave", in_world(config_->world));
    }
    stage_ = Stage::watching;
    seat_.reset();
    secret_.clear();
}

}  // namespace bitstep::peer
