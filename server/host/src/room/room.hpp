#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "answer.hpp"
#include "room/audience.hpp"
#include "room/bundle_quota.hpp"
#include "room/notice_board.hpp"
#include "room/seats.hpp"
#include "room/tick_clock.hpp"
#include "store/recording.hpp"
#include "store/world_file.hpp"

namespace bitstep::host {

struct Context;
class Session;

/// A hosted world: its recording, its players and subscribers, and the clock that paces it.
///
/// All of it belongs to one serial executor, so it needs no lock. room.cpp has its people and
/// files, pacing.cpp decides when it ticks, and ending.cpp has the ways in which it ends.
class Room : public std::enable_shared_from_this<Room> {
public:
    using Completion = std::function<void(const Status&)>;

    Room(Context& context, RoomSetup setup, const std::vector<Tenancy>& tenancies,
         Recording::Owner recording);

    // From any thread.

    [[nodiscard]] Context& context() const { return context_; }
    [[nodiscard]] const RoomSetup& setup() const { return setup_; }
    [[nodiscard]] const std::string& name() const { return setup_.name; }
    [[nodiscard]] const Game& game() const { return game_; }
    [[nodiscard]] std::uint32_t tick_rate() const { return tick_rate_; }
    [[nodiscard]] const std::string& replay_path() const { return recording_->path(); }
    /// The tick at which the replay starts.
    [[nodiscard]] Tick first_tick() const { return recording_->first_tick(); }
    [[nodiscard]] NoticeBoard& board() { return board_; }
    [[nodiscard]] BundleQuota& bundle_quota() { return bundle_quota_; }

    void post(Task task) { executor_->post(std::move(task)); }
    /// For what waits for the disk. It runs in order with this room's other such work.
    void post_to_disk(Task task) { disk_executor_->post(std::move(task)); }
    void post_departure(std::shared_ptr<Session> session);
    /// Leaves the world ready for the next start, and then takes it off the list.
    void post_suspension();

    // On its executor.

    [[nodiscard]] const World& world() const { return recording_->match().world(); }
    /// Otherwise `world` holds part of a failed tick, and only the replay has the last whole one.
    [[nodiscard]] bool is_whole() const { return recording_->match().is_whole(); }
    [[nodiscard]] std::optional<Values> result() const {
        return is_whole() ? world().result() : std::nullopt;
    }
    /// The last that was recorded.
    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] std::uint64_t hash() const { return recording_->match().hash(); }
    /// The last tick, or the closing.
    [[nodiscard]] Moment moment() const {
        return {world(), recording_->match().report(), frame_, hash(), is_whole()};
    }
    /// Nothing if it is too long ago, or has not come.
    [[nodiscard]] std::optional<std::uint64_t> recent_hash(Tick tick) const;

    [[nodiscard]] bool is_running() const { return phase_ == Phase::running; }
    /// Whether requests no longer reach it.
    [[nodiscard]] bool is_gone() const { return phase_ == Phase::gone; }
    /// Says why it takes no more ticks, if so.
    [[nodiscard]] Outcome<void> check_running() const;

    [[nodiscard]] Seats& seats() { return seats_; }
    [[nodiscard]] Audience& audience() { return audience_; }
    /// Call it after changing either of those.
    void people_changed();
    /// The same, but it runs no overdue tick, which the newcomer would have to read from the
    /// replay.
    void subscriber_came();
    /// Puts off the day on which it counts as abandoned.
    void touch();

    /// Returns the tick at which they will apply. `bytes` is the length of their message.
    Outcome<Tick> queue_commands(std::vector<Command> commands, std::size_t bytes);
    Outcome<Tick> queue_input(Tenant& tenant, Offer offer);
    /// Closes a lockstep tick that waited only for the inputs just queued.
    void inputs_changed();
    /// The first tick that a player should send input for.
    [[nodiscard]] Tick next_input_tick(const Tenant& tenant) const;
    /// Its leave is in the next frame.
    void unseat(Seat seat, const Text& reason);
    /// Writes who holds which seat beside the replay, and then calls `done` here.
    void store_seats(Completion done);

    /// Runs one tick of a manual world.
    void step();
    /// Sends the closing report to the live subscribers of a world that has ended.
    void publish_closing();
    /// `done` runs on any thread, once the replay is durable and the name is free.
    void close(const Completion& done);

private:
    enum class Phase : std::uint8_t {
        running,
        /// By its game. Its replay is closed.
        faulted,
        /// By its disk. The next start resumes it.
        stopped,
        gone
    };

    // room.cpp
    void show_standing();
    void announce(std::string_view method, std::string_view params);
    void write_seats();

    // pacing.cpp
    /// Does whatever is due, and sets the alarm for what is due next.
    void wake();
    void set_alarm();
    [[nodiscard]] bool is_gathering() const;
    [[nodiscard]] bool is_held_up() const;
    void tick_if_due(Instant now);
    void run_tick(Instant now);
    [[nodiscard]] Instant drop_time(const Tenant& tenant) const;
    void drop_overdue_players(Instant now);
    [[nodiscard]] Instant abandon_time() const;
    void start_sync();

    // ending.cpp
    /// After a fault or a failure of the disk.
    void halt();
    /// Whether the replay got its end mark.
    bool end_match();
    /// On the disk's executor.
    Status retire_files(bool is_whole);

    Context& context_;
    const RoomSetup setup_;
    const Recording::Owner recording_;
    const Game& game_;
    const std::uint32_t tick_rate_;
    const std::unique_ptr<Executor> executor_;
    const std::unique_ptr<Executor> disk_executor_;
    const std::unique_ptr<Alarm> alarm_;
    NoticeBoard board_;
    BundleQuota bundle_quota_;

    Phase phase_ = Phase::running;
    Tick tick_;
    Seats seats_;
    Audience audience_;
    /// The last frame. Its memory serves the next.
    Frame frame_;
    std::vector<Command> commands_;
    std::size_t command_bytes_ = 0;
    /// The last is that of the last tick.
    std::deque<std::uint64_t> recent_hashes_;

    TickClock clock_;
    Instant alarm_time_ = Instant::max();
    /// A lockstep tick is due, and waits for players to take their seats or to send input.
    bool is_waiting_ = false;
    /// Since when it has waited for input.
    std::optional<Instant> held_up_since_;
    Instant last_used_;

    /// When a sync must start, if a tick has been written since the last one started.
    std::optional<Instant> sync_time_;
    bool is_syncing_ = false;
    std::vector<Completion> awaiting_store_;
    bool is_storing_ = false;
    /// Used on the disk's executor.
    bool has_world_file_ = true;
};

}  // namespace bitstep::host
