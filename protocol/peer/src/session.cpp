#include "session.hpp"

#include <algorithm>
#include <utility>

#include "bitstep/internal/waiting.hpp"

namespace bitstep {
namespace {

// So that a peer which is far behind still returns to its caller often.
constexpr std::size_t ticks_per_update_max = 120;
// A game that is not deterministic would otherwise fetch snapshots without a break.
constexpr PeerTime download_pause = std::chrono::seconds{1};

}  // namespace

Peer::Session::Session(Games known, PeerConfig config, PeerListener& listener)
    : known_(std::move(known)),
      config_(std::move(config)),
      listener_(&listener),
      link_(internal::bounded_wait(config_.timeout)),
      seating_(config_, link_, listener),
      timeline_(listener),
      download_(link_, config_.world),
      upload_(link_, config_.world) {
    if (known_.empty()) fail("wrong_game", "the peer was given no game");
    if (config_.join_data.empty()) return;
    if (const Result<json::Document> data = json::parse(config_.join_data)) {
        config_.join_data = json::dump(**data);
    } else {
        fail("invalid_params", "join data: " + data.error().text());
    }
}

PeerOutput Peer::Session::update(PeerTime now) {
    link_.set_time(now);
    if (link_.is_silent()) reconnect("the server did not answer in time");
    if (!ended_) step_backlog();
    if (!ended_ && stream_closed_ && (needs_snapshot_ || backlog_.empty())) {
        if (!needs_snapshot_) timeline_.close();
        end(SyncState::closed, ActionLoss::dropped);
    }
    if (subscribed_ && !stream_closed_) {
        fetch_snapshot_if_due();
        play();
    }
    PeerOutput output = link_.flush();
    if (!ended_) output.wake_at = std::min(output.wake_at, wake_at());
    return output;
}

PeerTime Peer::Session::wake_at() const {
    if (!needs_snapshot_ && !backlog_.empty()) return link_.now();
    if (!subscribed_) return PeerTime::max();
    const bool pausing = needs_snapshot_ && !downloading_;
    return std::min(seating_.wake_at(), pausing ? download_at_ : PeerTime::max());
}

void Peer::Session::fetch_snapshot_if_due() {
    if (!needs_snapshot_ || downloading_ || link_.now() < download_at_) return;
    downloading_ = true;
    download_.start([this](const Bytes& snapshot) { take_snapshot(snapshot); });
}

void Peer::Session::take_snapshot(const Bytes& snapshot) {
    downloading_ = false;
    download_at_ = link_.now() + download_pause;
    const Result<SnapshotInfo> info = read_snapshot_info(snapshot);
    if (info && info->game_version != game_->version()) {
        return fail("wrong_game", "the server has version " + std::to_string(info->game_version) +
                                      " of " + game_->name().str() + ", and this peer " +
                                      std::to_string(game_->version()));
    }
    Result<World> world = load_snapshot(snapshot, {game_});
    if (!world) return fail("bad_file", "the server's snapshot: " + world.error().text());
    needs_snapshot_.reset();
    timeline_.load(*std::move(world));
}

void Peer::Session::step_backlog() {
    for (std::size_t count = 0; count < ticks_per_update_max; ++count) {
        if (needs_snapshot_ || backlog_.empty() || ended_) return;
        const Confirmed next = std::move(backlog_.front());
        backlog_.pop_front();
        const Tick tick = next.frame.tick;
        const Tick expected = timeline_.confirmed()->tick() + 1;
        if (tick < expected) continue;
        if (tick > expected) {
            needs_snapshot_ = SyncState::loading;
        } else if (!timeline_.confirm(next.frame, next.hash)) {
            resynchronise();
            listener_->on_desync(tick);
        } else if (config_.hash_interval > 0 && tick % config_.hash_interval == 0) {
            const std::uint64_t hash = timeline_.confirmed()->hash();
            link_.notify("report_hash", internal::hash_params(config_.world, tick, hash));
        }
    }
}

void Peer::Session::resynchronise() {
    const World& wrong = *timeline_.confirmed();
    ++desyncs_;
    needs_snapshot_ = SyncState::resyncing;
    problem_ = wrong.fault().empty() ? "desync at tick " + std::to_string(wrong.tick())
                                     : "the world faulted here alone: " + wrong.fault().str();
    upload_.start(wrong);
}

void Peer::Session::play() {
    const bool caught_up = state() == SyncState::in_sync;
    if (caught_up) seating_.join_if_due(received_, tick_rate_);
    if (seating_.input_due(received_, tick_rate_)) {
        if (bot_ && caught_up) ask_bot();
        seating_.send_input();
    }
    if (caught_up && seating_.is_playing()) predict();
}

void Peer::Session::ask_bot() {
    const World& world = *timeline_.predicted();
    // Shown one tick twice, a bot would give its actions twice.
    if (std::exchange(bot_saw_, world.tick()) == world.tick()) return;
    const Status status = set_input(game_->bot(world, seating_.seat()));
    if (!status) problem_ = "the bot's input: " + status.error().text();
}

void Peer::Session::predict() {
    const Tick confirmed = timeline_.confirmed()->tick();
    const Tick reach = confirmed + std::min(config_.prediction_max, input_lead_max);
    timeline_.predict(std::min(seating_.input_tick(), reach), [this, confirmed](Tick tick) {
        Frame frame{.tick = tick};
        seating_.outbox().guess(frame, confirmed + 1);
        return frame;
    });
}

Status Peer::Session::set_input(const Input& input) {
    if (ended_) return Error{"the peer has stopped"};
    if (seating_.is_watching()) return Error{"the peer only watches"};
    if (timeline_.confirmed() == nullptr && !input.actions.empty()) {
        return Error{"the peer has no world yet", "/actions"};
    }
    Input checked = input;
    checked.seat = seating_.seat();
    // Without actions, an input is the same to every game.
    if (Status status = check(checked, game_ ? *game_ : *known_.front()); !status) return status;
    return seating_.outbox().set(checked);
}

void Peer::Session::set_token(std::string token) {
    if (ended_) return;
    config_.token = std::move(token);
    token_is_untried_ = true;
    if (!std::exchange(reason_, {}).empty()) link_.retry_at(link_.now());
}

void Peer::Session::leave() {
    if (ended_) return;
    seating_.leave();
    end(SyncState::closed, ActionLoss::unknown);
}

void Peer::Session::reconnect(std::string problem) {
    if (stream_closed_) return link_.shut();
    problem_ = std::move(problem);
    subscribed_ = false;
    downloading_ = false;
    seating_.disconnected();
    link_.retry();
}

void Peer::Session::end(SyncState state, ActionLoss loss) {
    ended_ = state;
    if (state != SyncState::failed) reason_.clear();
    subscribed_ = false;
    link_.shut();
    timeline_.abandon_prediction();
    seating_.outbox().give_up(loss);
}

void Peer::Session::fail(std::string reason, std::string problem) {
    reason_ = std::move(reason);
    problem_ = std::move(problem);
    end(SyncState::failed, ActionLoss::unknown);
}

SyncState Peer::Session::state() const {
    if (ended_) return *ended_;
    if (!subscribed_) return SyncState::connecting;
    if (needs_snapshot_) return *needs_snapshot_;
    const bool behind = received_ < server_tick_ || timeline_.confirmed()->tick() < received_;
    return behind ? SyncState::catching_up : SyncState::in_sync;
}

PeerStatus Peer::Session::status() const {
    PeerStatus status{.state = state(),
                      .problem = problem_,
                      .reason = reason_,
                      .round_trip = link_.round_trip(),
                      .rollbacks = timeline_.rollbacks(),
                      .reconnects = connections_ > 0 ? connections_ - 1 : 0,
                      .desyncs = desyncs_};
    seating_.describe(status);
    if (const World* confirmed = timeline_.confirmed()) {
        status.confirmed_tick = confirmed->tick();
        status.predicted_tick = timeline_.predicted()->tick();
    }
    if (seating_.is_playing()) {
        const Tick settled = std::max(seating_.input_tick(), status.predicted_tick);
        status.input_delay = static_cast<std::uint32_t>(settled - status.predicted_tick + 1);
    }
    return status;
}

}  // namespace bitstep
