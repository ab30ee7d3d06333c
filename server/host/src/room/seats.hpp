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

/// Whoever holds a seat.
struct Tenant {
    Tenancy tenancy;
    /// Null while the player is away.
    std::shared_ptr<Session> session;
    Instant away_since{};
    Instant seated_since{};
    /// The first tick for which lockstep waits for this player.
    Tick awaited_from = 0;
    /// Until it is in a frame.
    std::optional<Join> join;
    /// The seat is only reserved, and its join stays out of the frames, until it is admitted.
    bool is_reserved = false;
    InputQueue inputs;

    [[nodiscard]] Seat seat() const { return tenancy.seat; }
    /// The seat is occupied in a restored world, and no one has taken it yet.
    [[nodiscard]] bool is_unclaimed() const { return tenancy.secret_digest.empty(); }
    /// Whether a lockstep tick, the next to close, still needs this player's input.
    [[nodiscard]] bool holds_up(Tick tick) const {
        return !is_reserved && tick >= awaited_from && !inputs.covers(tick);
    }
};

/// Who holds which seat of a world, and the joins, leaves and inputs of its coming frames.
class Seats {
public:
    /// Brings the seats in line with `world`, which a crash may have left ahead of `tenancies` or
    /// behind them. Every player starts out away.
    Seats(std::uint32_t count, const std::vector<Tenancy>& tenancies, const World& world,
          Instant now);

    /// By ascending seat. A pointer to one lasts until a seat is next taken or given up.
    [[nodiscard]] std::vector<Tenant>& tenants() { return tenants_; }
    [[nodiscard]] const std::vector<Tenant>& tenants() const { return tenants_; }
    /// Whether every seat is held, or is about to be left by a player whom the world has.
    [[nodiscard]] bool is_full() const;

    [[nodiscard]] Tenant* held_by(const Session& session);
    [[nodiscard]] Tenant* with_secret(std::string_view secret);
    [[nodiscard]] Outcome<void> check_exists(Seat seat) const;
    /// The seat that a new player gets: `wanted`, or the lowest that is free or unclaimed.
    [[nodiscard]] Outcome<Seat> choose(std::optional<Seat> wanted) const;
    /// Takes a seat that `choose` gave. Only a free one makes a join. `admit` or `withdraw`
    /// follows.
    Tenant& take(Join join, std::string_view secret, Instant now);
    /// Lets its join into the next frame that can have it.
    void admit(Tenant& tenant) const;
    /// Undoes `take`, and leaves no trace in a frame.
    void withdraw(Tenant& tenant);
    /// Discards the seat's inputs.
    void give_up(Seat seat, const Text& reason);
    /// Forgets the joins and leaves of players who came and went within the next frame.
    void forget_visits();

    /// Fills in the frame of the next tick, which then counts as closed.
    void fill(Frame& frame);

private:
    void rejoin(const Tenancy& tenancy, const Game& game, Instant now);
    Tenant& add(Tenancy tenancy, Instant now);
    void queue_join(Tenant& tenant, Join join) const;
    [[nodiscard]] bool is_being_left(Seat seat) const;
    [[nodiscard]] const Tenant* at(Seat seat) const;

    const std::uint32_t count_;
    Tick next_tick_;
    std::vector<Tenant> tenants_;
    /// For the next frame, of players who have gone again. Each of the joins has its leave.
    std::vector<Join> passing_joins_;
    std::vector<Leave> leaves_;
};

/// What a new world starts with: each seat that is occupied in it waits to be claimed.
[[nodiscard]] std::vector<Tenancy> unclaimed_seats(const World& world);

}  // namespace bitstep::host
