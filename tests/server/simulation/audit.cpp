#include "audit.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <utility>

#include "bitstep/replays/player.hpp"
#include "bitstep/replays/verify.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

/// What really happened.
struct Truth {
    std::map<Tick, Witness::Seen> ticks;
    std::map<Seat, std::vector<Input>> inputs;
    std::set<std::int64_t> marks;
    std::set<std::pair<ActorId, ActorId>> open_overlaps;
    std::uint64_t last_hash = 0;
};

void pair_up_overlaps(const Report& report, Truth& truth) {
    for (const Event& event : report.events) {
        if (const auto* begin = std::get_if<OverlapBegin>(&event)) {
            REQUIRE(truth.open_overlaps.emplace(begin->a.actor, begin->b.actor).second);
        } else if (const auto* end = std::get_if<OverlapEnd>(&event)) {
            REQUIRE(truth.open_overlaps.erase({end->a.actor, end->b.actor}) == 1);
        }
    }
}

Truth read_truth(const MemoryFile& replay, const MarkerGame& game) {
    Truth truth;
    auto player = Player::open(replay, {&game});
    REQUIRE(player);
    while (*player->next()) {
        pair_up_overlaps(player->report(), truth);
        if (player->closed()) break;
        truth.ticks[player->frame().tick] = {player->hash(), player->report().events};
        for (const Input& input : player->frame().inputs) {
            truth.inputs[input.seat].push_back(input);
            for (const Action& mark : input.actions) {
                const bool applied_once = truth.marks.insert(game.serial_of(mark)).second;
                REQUIRE(applied_once);
            }
        }
    }
    REQUIRE(truth.open_overlaps.empty());
    truth.last_hash = player->hash();
    return truth;
}

void audit_ticks(const Witness& witness, const Truth& truth) {
    const auto wrong = std::ranges::find_if(witness.ticks, [&truth](const auto& seen) {
        const Witness::Seen& real = truth.ticks.at(seen.first);
        return seen.second.hash != real.hash || seen.second.events != real.events;
    });
    const Tick first_wrong_tick = wrong == witness.ticks.end() ? 0 : wrong->first;
    REQUIRE(first_wrong_tick == 0);
}

// No input applied twice or out of order if those that applied are a subsequence of those sent.
void audit_inputs(const Witness& witness, const Truth& truth) {
    if (witness.sent.empty() || !truth.inputs.contains(witness.sent[0].seat)) return;
    std::vector<Input> applied = truth.inputs.at(witness.sent[0].seat);
    // The server adds an empty input when a player disconnects.
    std::erase(applied, Input{.seat = witness.sent[0].seat});
    std::size_t matched = 0;
    for (const Input& sent : witness.sent) {
        if (matched < applied.size() && sent == applied[matched]) ++matched;
    }
    REQUIRE(matched == applied.size());
}

void audit_marks(const Member& member, const Truth& truth, const MarkerGame& game) {
    std::map<std::int64_t, ActionLoss> losses;
    for (const auto& [action, loss] : member.witness.lost) {
        REQUIRE(losses.emplace(game.serial_of(action), loss).second);
    }
    for (const std::int64_t mark : member.marks) {
        CAPTURE(mark);
        const auto lost = losses.find(mark);
        if (lost != losses.end() && lost->second == ActionLoss::unknown) continue;
        REQUIRE(truth.marks.contains(mark) == (lost == losses.end()));
    }
}

void audit_member(const Member& member, const Truth& truth, const MarkerGame& game,
                  History history) {
    const Witness& witness = member.witness;
    const PeerStatus status = member.peer.status();
    CAPTURE(status.problem, status.seat.value_or(seats_max));
    REQUIRE(name_of(status.state) == "closed");
    REQUIRE(member.peer.confirmed()->hash() == truth.last_hash);
    REQUIRE(witness.count(Certainty::predicted) ==
            witness.count(Certainty::foreseen) + witness.count(Certainty::revoked));
    audit_inputs(witness, truth);
    if (history == History::rewound) return;
    audit_ticks(witness, truth);
    audit_marks(member, truth, game);
}

}  // namespace

std::size_t close_and_audit(Cluster& cluster, History history) {
    cluster.call("world_close");
    cluster.run_for(Millis{600});
    const std::vector<std::string> paths = cluster.disk().paths("replays/");
    REQUIRE(paths.size() == 1);
    const MemoryFile replay{cluster.disk().bytes(paths[0])};
    REQUIRE(verify(replay, {&cluster.game()}).outcome() == Verification::Outcome::passed);

    const Truth truth = read_truth(replay, cluster.game());
    for (const Member& member : cluster.members())
        audit_member(member, truth, cluster.game(), history);
    return truth.marks.size();
}

std::uint64_t scaled(std::uint64_t count) {
    const char* const percent = std::getenv("BITSTEP_SIMULATION_PERCENT");
    return percent == nullptr ? count
                              : std::max<std::uint64_t>(1, count * std::stoull(percent) / 100);
}

}  // namespace bitstep::test
