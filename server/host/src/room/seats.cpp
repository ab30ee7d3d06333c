#include "room/seats.hpp"

#include <algorithm>
#include <utility>

#include "bitstep/internal/json_reader.hpp"
#include "crypto.hpp"

namespace bitstep::host {

std::vector<Tenancy> unclaimed_seats(const World& world) {
    std::vector<Tenancy> tenancies;
    for (const Seat seat : world.seats()) {
        tenancies.push_back({.seat = seat, .join_tick = world.tick()});
    }
    return tenancies;
}

Seats::Seats(std::uint32_t count, const std::vector<Tenancy>& tenancies, const World& world,
             Instant now)
    : count_(count), next_tick_(world.tick() + 1) {
    for (const Seat seat : world.seats()) {
        const auto kept = std::ranges::find(tenancies, seat, &Tenancy::seat);
        const bool is_still_held = kept != tenancies.end() && kept->join_tick < next_tick_;
        if (is_still_held) {
            add(*kept, now);
        } else {
            leaves_.push_back({seat, "left"});
        }
    }
    for (const Tenancy& tenancy : tenancies) {
        if (tenancy.join_tick >= next_tick_ && at(tenancy.seat) == nullptr) {
            rejoin(tenancy, world.game(), now);
        }
    }
}

void Seats::rejoin(const Tenancy& tenancy, const Game& game, Instant now) {
    const Result<Join> join = json::read_text<Join>(tenancy.join, {.game = &game});
    // Another version of the game may no longer take the same data.
    const bool keeps_data = join && check(*join, game);
    queue_join(add(tenancy, now), {tenancy.seat, keeps_data ? join->data : Values{}});
}

Tenant& Seats::add(Tenancy tenancy, Instant now) {
    const auto place = std::ranges::lower_bound(tenants_, tenancy.seat, {}, &Tenant::seat);
    return *tenants_.insert(
        place, {.tenancy = std::move(tenancy), .away_since = now, .seated_since = now});
}

void Seats::queue_join(Tenant& tenant, Join join) const {
    // Within a frame joins apply before leaves, so a seat that is being left is joined a tick on.
    tenant.tenancy.join_tick = tenant.awaited_from =
        next_tick_ + (is_being_left(tenant.seat()) ? 1 : 0);
    tenant.join = std::move(join);
}

const Tenant* Seats::at(Seat seat) const {
    const auto found = std::ranges::lower_bound(tenants_, seat, {}, &Tenant::seat);
    return found != tenants_.end() && found->seat() == seat ? &*found : nullptr;
}

bool Seats::is_being_left(Seat seat) const {
    return std::ranges::count(leaves_, seat, &Leave::seat) > 0;
}

bool Seats::is_full() const {
    for (Seat seat = 0; seat < count_; ++seat) {
        const Tenant* tenant = at(seat);
        if (tenant != nullptr && !tenant->is_reserved) continue;
        const bool was_visited = std::ranges::count(passing_joins_, seat, &Join::seat) > 0;
        if (!is_being_left(seat) || was_visited) return false;
    }
    return true;
}

Tenant* Seats::held_by(const Session& session) {
    for (Tenant& tenant : tenants_) {
        if (tenant.session.get() == &session) return &tenant;
    }
    return nullptr;
}

Tenant* Seats::with_secret(std::string_view secret) {
    const std::string digest = digest_of(secret);
    for (Tenant& tenant : tenants_) {
        if (same_secret(tenant.tenancy.secret_digest, digest)) return &tenant;
    }
    return nullptr;
}

Outcome<void> Seats::check_exists(Seat seat) const {
    // A restored world may have occupied seats beyond the count.
    if (seat < count_ || at(seat) != nullptr) return {};
    return bad_parameter("seat", fmt::format("the world has only {} seats", count_));
}

Outcome<Seat> Seats::choose(std::optional<Seat> wanted) const {
    const auto is_open = [this](Seat seat) {
        const Tenant* tenant = at(seat);
        return tenant == nullptr || tenant->is_unclaimed();
    };
    if (!wanted) {
        for (Seat seat = 0; seat < count_; ++seat) {
            if (is_open(seat)) return seat;
        }
        const auto unclaimed = std::ranges::find_if(tenants_, &Tenant::is_unclaimed);
        if (unclaimed != tenants_.end()) return unclaimed->seat();
        return refusal("world_full", "the world is full: none of its {} seats is free", count_);
    }
    if (const Outcome<void> exists = check_exists(*wanted); !exists) return exists.error();
    if (!is_open(*wanted)) return refusal("seat_taken", "seat {} is taken", *wanted);
    return *wanted;
}

Tenant& Seats::take(Join join, std::string_view secret, Instant now) {
    const auto unclaimed = std::ranges::find(tenants_, join.seat, &Tenant::seat);
    const bool is_free = unclaimed == tenants_.end();
    Tenant& tenant = is_free ? add({.seat = join.seat}, now) : *unclaimed;
    tenant.tenancy.secret_digest = digest_of(secret);
    tenant.seated_since = now;
    if (is_free) {
        json::Writer{tenant.tenancy.join}.value(join);
        queue_join(tenant, std::move(join));
        tenant.is_reserved = true;
    }
    return tenant;
}

void Seats::admit(Tenant& tenant) const {
    if (std::exchange(tenant.is_reserved, false) && tenant.join) queue_join(tenant, *tenant.join);
}

void Seats::withdraw(Tenant& tenant) {
    if (tenant.is_reserved) return give_up(tenant.seat(), {});
    tenant.tenancy.secret_digest.clear();
    tenant.session.reset();
}

void Seats::give_up(Seat seat, const Text& reason) {
    const auto tenant = std::ranges::find(tenants_, seat, &Tenant::seat);
    // A join that had to wait for an earlier leave is simply dropped, which bounds the frame.
    if (!tenant->is_reserved && tenant->tenancy.join_tick <= next_tick_) {
        if (tenant->join) passing_joins_.push_back(*std::move(tenant->join));
        leaves_.push_back({seat, reason});
    }
    tenants_.erase(tenant);
}

void Seats::forget_visits() {
    for (const Join& join : std::exchange(passing_joins_, {})) {
        std::erase_if(leaves_, [&join](const Leave& leave) { return leave.seat == join.seat; });
    }
}

void Seats::fill(Frame& frame) {
    frame.tick = next_tick_++;
    frame.joins = std::exchange(passing_joins_, {});
    frame.leaves = std::exchange(leaves_, {});
    frame.inputs.clear();
    for (Tenant& tenant : tenants_) {
        if (tenant.join && !tenant.is_reserved && tenant.tenancy.join_tick == frame.tick) {
            frame.joins.push_back(*std::exchange(tenant.join, std::nullopt));
        }
        tenant.inputs.fill(frame);
    }
}

}  // namespace bitstep::host
