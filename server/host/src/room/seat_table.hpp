#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/host/runtime.hpp"
#include "bitstep/world/world.hpp"
#include "room/input_queue.hpp"
#include "store/world_file.hpp"

namespace bitstep::host {

class Session;

/// The occupant of a seat, who may be disconnected.
struct SeatedPlayer {
    SeatRecord record;
    /// Null while the player is disconnected.
    std::shared_ptr<Session> session;
    Instant away_since{};
    Instant seated_since{};
    /// The first tick for which lockstep waits for this player.
    Tick awaited_from = 0;
    /// Set until the join is in a frame.
    std::optional<Join> join;
    /// The seat is only reserved, and its join stays out of the frames, until it is admitted.
    bool is_reserved = false;
    /// Frames release whatever the seat holds, until its player connects again.
    bool releases_input = false;
    InputQueue inputs;

    void disconnect(Instant now) {
        session.reset();
        away_since = now;
        releases_input = true;
    }

    [[nodiscard]] Seat seat() const { return record.seat; }
    /// The seat is occupied in a restored world, and no one has taken it yet.
    [[nodiscard]] bool is_unclaimed() const { return record.secret_digest.empty(); }
    /// Whether a lockstep tick, the next to close, still needs this player's input.
    [[nodiscard]] bool lacks_input(Tick tick) const {
        return !is_reserved && tick >= awaited_from && !inputs.covers(tick);
    }
};

/// Who holds which seat of a world, and the joins, leaves and inputs of its coming frames.
class SeatTable {
public:
    /// Brings the seats in line with `world`, which a crash may have left ahead of `records` or
    /// behind them. Every player starts out disconnected.
    SeatTable(const RoomSetup& setup, const std::vector<SeatRecord>& records, const World& world,
              Instant now);

    /// By ascending seat. A pointer to a player lasts until a seat is next taken or given up.
    [[nodiscard]] std::vector<SeatedPlayer>& players() { return players_; }
    [[nodiscard]] const std::vector<SeatedPlayer>& players() const { return players_; }
    /// Whether every seat is held, or is about to be left by a player whom the world has.
    [[nodiscard]] bool is_full() const;

    [[nodiscard]] const SeatedPlayer* at(Seat seat) const;
    [[nodiscard]] SeatedPlayer* held_by(const Session& session);
    [[nodiscard]] SeatedPlayer* with_secret(std::string_view secret);
    /// The player of that seat, if it has claimed the seat and is disconnected.
    [[nodiscard]] SeatedPlayer* disconnected_at(Seat seat);
    [[nodiscard]] RpcResult<void> check_exists(Seat seat) const;
    /// The seat that a new player gets: `wanted`, or the lowest that is free or unclaimed.
    [[nodiscard]] RpcResult<Seat> choose(std::optional<Seat> wanted) const;
    /// Takes a seat that `choose` gave. Only a free seat makes a join. `admit` or `withdraw`
    /// follows.
    SeatedPlayer& take(Join join, std::string_view secret, Instant now);
    /// Lets the player's join into the next frame that can have it.
    void admit(SeatedPlayer& player) const;
    /// Undoes `take`, and leaves no trace in a frame.
    void withdraw(SeatedPlayer& player);
    /// Discards the seat's inputs.
    void give_up(Seat seat, const Text& reason);
    /// Forgets the joins and leaves of players who came and went within the next frame.
    void drop_transient_joins();

    /// Fills in the frame of the next tick, which then counts as closed.
    void fill(Frame& frame, const World& world);

private:
    void rejoin(const SeatRecord& record, const Game& game, Instant now);
    SeatedPlayer& add(SeatRecord record, Instant now);
    void queue_join(SeatedPlayer& player, Join join) const;
    [[nodiscard]] bool is_being_left(Seat seat) const;

    std::uint32_t count_;
    Tick next_tick_;
    std::vector<SeatedPlayer> players_;
    /// The next frame's joins of players who have already left. Each has its leave in `leaves_`.
    std::vector<Join> transient_joins_;
    std::vector<Leave> leaves_;
};

/// What a new world starts with: each seat that is occupied in it waits to be claimed.
[[nodiscard]] std::vector<SeatRecord> unclaimed_seats(const World& world);

}  // namespace bitstep::host
