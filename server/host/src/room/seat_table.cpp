#include "room/seat_table.hpp"

#include <algorithm>
#include <utility>

#include "bitstep/internal/json_reader.hpp"
#include "crypto.hpp"

namespace bitstep::host {
namespace {

bool holds_input(const World& world, const SeatedPlayer& player) {
    // Before its join, the seat's input is that of an earlier player.
    if (player.record.join_tick > world.tick()) return false;
    const Input held = world.held_input(player.seat());
    return held.buttons != 0 || held.axes != Axes{};
}

}  // namespace

std::vector<SeatRecord> unclaimed_seats(const World& world) {
    std::vector<SeatRecord> records;
    for (const Seat seat : world.seats()) {
        records.push_back({.seat = seat, .join_tick = world.tick()});
    }
    return records;
}

SeatTable::SeatTable(const RoomSetup& setup, const std::vector<SeatRecord>& records,
                     const World& world, Instant now)
    : count_(setup.seats), next_tick_(world.tick() + 1) {
    for (const Seat seat : world.seats()) {
        const auto kept = std::ranges::find(records, seat, &SeatRecord::seat);
        const bool is_still_held = kept != records.end() && kept->join_tick < next_tick_;
        if (is_still_held) {
            add(*kept, now);
        } else {
            leaves_.push_back({seat, "left"});
        }
    }
    for (const SeatRecord& record : records) {
        if (record.join_tick >= next_tick_ && at(record.seat) == nullptr) {
            rejoin(record, world.game(), now);
        }
    }
    // Only a realtime world runs on by itself while its players reconnect.
    for (SeatedPlayer& player : players_) {
        player.releases_input = setup.pacing == Pacing::realtime && !player.is_unclaimed();
    }
}

void SeatTable::rejoin(const SeatRecord& record, const Game& game, Instant now) {
    const Result<Join> join = json::read_text<Join>(record.join, {.game = &game});
    // Another version of the game may no longer take the same data.
    const bool keeps_data = join && check(*join, game);
    queue_join(add(record, now), {record.seat, keeps_data ? join->data : Values{}});
}

SeatedPlayer& SeatTable::add(SeatRecord record, Instant now) {
    const auto place = std::ranges::lower_bound(players_, record.seat, {}, &SeatedPlayer::seat);
    return *players_.insert(place,
                            {.record = std::move(record), .away_since = now, .seated_since = now});
}

void SeatTable::queue_join(SeatedPlayer& player, Join join) const {
    // Within a frame joins apply before leaves, so a seat that is being left is joined a tick on.
    player.record.join_tick = player.awaited_from =
        next_tick_ + (is_being_left(player.seat()) ? 1 : 0);
    player.join = std::move(join);
}

const SeatedPlayer* SeatTable::at(Seat seat) const {
    const auto found = std::ranges::lower_bound(players_, seat, {}, &SeatedPlayer::seat);
    return found != players_.end() && found->seat() == seat ? &*found : nullptr;
}

bool SeatTable::is_being_left(Seat seat) const {
    return std::ranges::count(leaves_, seat, &Leave::seat) > 0;
}

bool SeatTable::is_full() const {
    for (Seat seat = 0; seat < count_; ++seat) {
        const SeatedPlayer* player = at(seat);
        if (player != nullptr && !player->is_reserved) continue;
        const bool was_visited = std::ranges::count(transient_joins_, seat, &Join::seat) > 0;
        if (!is_being_left(seat) || was_visited) return false;
    }
    return true;
}

SeatedPlayer* SeatTable::held_by(const Session& session) {
    for (SeatedPlayer& player : players_) {
        if (player.session.get() == &session) return &player;
    }
    return nullptr;
}

SeatedPlayer* SeatTable::with_secret(std::string_view secret) {
    const std::string digest = digest_of(secret);
    for (SeatedPlayer& player : players_) {
        if (same_secret(player.record.secret_digest, digest)) return &player;
    }
    return nullptr;
}

SeatedPlayer* SeatTable::disconnected_at(Seat seat) {
    const auto found = std::ranges::find(players_, seat, &SeatedPlayer::seat);
    const bool is_away =
        found != players_.end() && !found->session && !found->is_unclaimed() && !found->is_reserved;
    return is_away ? &*found : nullptr;
}

RpcResult<void> SeatTable::check_exists(Seat seat) const {
    // A restored world may have occupied seats beyond the count.
    if (seat < count_ || at(seat) != nullptr) return {};
    return bad_parameter("seat", fmt::format("the world has only {} seats", count_));
}

RpcResult<Seat> SeatTable::choose(std::optional<Seat> wanted) const {
    const auto is_open = [this](Seat seat) {
        const SeatedPlayer* player = at(seat);
        return player == nullptr || player->is_unclaimed();
    };
    if (!wanted) {
        for (Seat seat = 0; seat < count_; ++seat) {
            if (is_open(seat)) return seat;
        }
        const auto unclaimed = std::ranges::find_if(players_, &SeatedPlayer::is_unclaimed);
        if (unclaimed != players_.end()) return unclaimed->seat();
        return refusal("world_full", "the world is full: none of its {} seats is free", count_);
    }
    if (const RpcResult<void> exists = check_exists(*wanted); !exists) return exists.error();
    if (!is_open(*wanted)) return refusal("seat_taken", "seat {} is taken", *wanted);
    return *wanted;
}

SeatedPlayer& SeatTable::take(Join join, std::string_view secret, Instant now) {
    const auto unclaimed = std::ranges::find(players_, join.seat, &SeatedPlayer::seat);
    const bool is_free = unclaimed == players_.end();
    SeatedPlayer& player = is_free ? add({.seat = join.seat}, now) : *unclaimed;
    player.record.secret_digest = digest_of(secret);
    player.seated_since = now;
    if (is_free) {
        json::Writer{player.record.join}.value(join);
        queue_join(player, std::move(join));
        player.is_reserved = true;
    }
    return player;
}

void SeatTable::admit(SeatedPlayer& player) const {
    if (std::exchange(player.is_reserved, false) && player.join) queue_join(player, *player.join);
}

void SeatTable::withdraw(SeatedPlayer& player) {
    if (player.is_reserved) return give_up(player.seat(), {});
    player.record.secret_digest.clear();
    player.session.reset();
}

void SeatTable::give_up(Seat seat, const Text& reason) {
    const auto player = std::ranges::find(players_, seat, &SeatedPlayer::seat);
    // A join that had to wait for an earlier leave is simply dropped, which bounds the frame.
    if (!player->is_reserved && player->record.join_tick <= next_tick_) {
        if (player->join) transient_joins_.push_back(*std::move(player->join));
        leaves_.push_back({seat, reason});
    }
    players_.erase(player);
}

void SeatTable::drop_transient_joins() {
    for (const Join& join : std::exchange(transient_joins_, {})) {
        std::erase_if(leaves_, [&join](const Leave& leave) { return leave.seat == join.seat; });
    }
}

void SeatTable::fill(Frame& frame, const World& world) {
    frame.tick = next_tick_++;
    frame.joins = std::exchange(transient_joins_, {});
    frame.leaves = std::exchange(leaves_, {});
    frame.inputs.clear();
    for (SeatedPlayer& player : players_) {
        if (player.join && !player.is_reserved && player.record.join_tick == frame.tick) {
            frame.joins.push_back(*std::exchange(player.join, std::nullopt));
        }
        const std::size_t earlier_inputs = frame.inputs.size();
        player.inputs.fill(frame);
        // After the inputs that the player did send, which keep their place in the frames.
        if (player.releases_input && frame.inputs.size() == earlier_inputs &&
            holds_input(world, player)) {
            frame.inputs.push_back({.seat = player.seat()});
        }
    }
}

}  // namespace bitstep::host
