#pragma once

#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "state/digest.hpp"

namespace bitstep {

/// The pending timers, in firing order and by owner, with the sum of their digests.
class Timers {
public:
    [[nodiscard]] std::size_t size() const { return by_due_.size(); }
    [[nodiscard]] std::uint64_t digest() const { return digest_; }
    /// The nominal size of all names and payloads.
    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
    [[nodiscard]] std::vector<PendingTimer> all() const;
    [[nodiscard]] std::optional<std::uint64_t> first_due(const Text& name, ActorId actor) const;

    /// Its serial must be new.
    void add(const PendingTimer& timer);
    /// Delays a timer by one tick, if it is still pending.
    void delay(const PendingTimer& timer);
    void cancel(const Text& name, ActorId actor);
    void cancel_all_of(ActorId actor);

    /// Takes the next timer that is due at `time`. A repeating timer is rescheduled first.
    [[nodiscard]] std::optional<Timer> take_due(std::uint64_t time);

private:
    using DueKey = std::pair<std::uint64_t, std::uint64_t>;  // Due and serial.
    using OwnerKey = std::tuple<ActorId, Text, DueKey>;      // With the actor and the name.
    using ByDue = std::map<DueKey, PendingTimer>;

    static OwnerKey owner_key(const PendingTimer& timer) {
        return {timer.actor, timer.name, {timer.due, timer.serial}};
    }
    void reschedule(ByDue::iterator place, std::uint64_t due);
    void erase(ByDue::iterator place);
    void cancel_from(const OwnerKey& first, bool any_name);

    ByDue by_due_;
    std::set<OwnerKey> by_owner_;
    std::uint64_t digest_ = 0;
    std::uint64_t bytes_ = 0;
    Digester digester_;
};

}  // namespace bitstep
