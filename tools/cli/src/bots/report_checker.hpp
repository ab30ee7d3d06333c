#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "bitstep/json.hpp"

namespace bitstep::cli {

/// Checks a world's reports, from its first tick on, against the protocol's guarantees.
class ReportChecker {
public:
    /// The report must have its frame.
    Status check(const json::FullReport& full);

    [[nodiscard]] Tick tick() const { return frames_.size(); }
    [[nodiscard]] bool closed() const { return closed_; }
    [[nodiscard]] const std::optional<Values>& result() const { return result_; }
    [[nodiscard]] std::uint64_t hits() const { return hits_; }
    [[nodiscard]] std::uint64_t overlaps() const { return overlaps_; }
    [[nodiscard]] std::uint64_t game_events() const { return game_events_; }
    /// Of the last tick.
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

    /// Steps a world from an earlier tick through the same frames, and expects the same last hash.
    Status check_resimulation(World world) const;

private:
    Status count(const Event& event);

    std::vector<Frame> frames_;
    std::uint64_t hash_ = 0;
    std::set<std::tuple<ActorId, std::uint32_t, ActorId, std::uint32_t>> open_;
    bool closed_ = false;
    std::optional<Values> result_;
    std::uint64_t hits_ = 0;
    std::uint64_t overlaps_ = 0;
    std::uint64_t game_events_ = 0;
};

}  // namespace bitstep::cli
