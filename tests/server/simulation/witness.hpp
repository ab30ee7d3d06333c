#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "bitstep/peer.hpp"

namespace bitstep::test {

/// Writes down all that a peer tells.
struct Witness final : PeerListener {
    struct Told {
        Tick tick;
        Event event;
        Certainty certainty;
    };

    struct Seen {
        std::uint64_t hash;
        std::vector<Event> events;
    };

    struct Lost {
        Action action;
        ActionLoss loss;
    };

    std::vector<Tick> snapshots;
    std::map<Tick, Seen> ticks;
    std::vector<Told> told;
    std::vector<Input> sent;
    std::vector<Lost> lost;
    std::vector<Tick> desyncs;

    /// The events of that certainty and, if it is not empty, only the game's of that name.
    [[nodiscard]] std::size_t count(Certainty certainty, const Text& name = {}) const {
        std::size_t found = 0;
        for (const Told& each : told) {
            const auto* raised = std::get_if<GameEvent>(&each.event);
            if (each.certainty == certainty && (name.empty() || (raised && raised->name == name)))
                ++found;
        }
        return found;
    }

    void on_snapshot(const World& world) override { snapshots.push_back(world.tick()); }
    void on_tick(const World& world, const Frame& frame) override {
        ticks[frame.tick] = {world.hash(), std::exchange(happened_, {})};
    }
    void on_event(Tick tick, const Event& event, Certainty certainty) override {
        told.push_back({tick, event, certainty});
        if (certainty == Certainty::confirmed || certainty == Certainty::foreseen) {
            happened_.push_back(event);
        }
    }
    void on_input(Tick /*tick*/, const Input& input) override { sent.push_back(input); }
    void on_action_lost(const Action& action, ActionLoss loss) override {
        lost.push_back({action, loss});
    }
    void on_desync(Tick tick) override { desyncs.push_back(tick); }

private:
    std::vector<Event> happened_;
};

}  // namespace bitstep::test
