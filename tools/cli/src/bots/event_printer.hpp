#pragma once

#include <cstddef>
#include <map>
#include <ostream>
#include <set>
#include <string>
#include <string_view>

#include "bitstep/json.hpp"

namespace bitstep::cli {

/// Such as `winner: 1, score: 5`.
[[nodiscard]] std::string format_values(const Values& values);

/// Prints a rate-limited sample of a match's events, without repeats.
class EventPrinter {
public:
    EventPrinter(std::ostream& out, std::uint32_t tick_rate) : out_(&out), tick_rate_(tick_rate) {}

    /// The report should include the actors' state, for their names and 2D contacts.
    void print_report(const json::FullReport& full);
    /// Prints a line in the same columns, with no sampling.
    void print_line(Tick tick, std::string_view label, std::string_view text);

private:
    void print(const Hit& hit);
    void print(const OverlapBegin& begin);
    void print(const OverlapEnd& end);
    void print(const CommandFailed& failure);
    void print(const GameEvent& event);
    void print_2d_changes(const Actor& before, const Actor& now);
    /// Prints a line unless the rate limit is reached, `kind` has used up its lines, or `subject`
    /// has been printed before.
    void print_sampled(std::string_view label, const std::string& kind, const std::string& subject,
                       const std::string& detail = {});
    [[nodiscard]] std::string name_of(ActorId id) const;

    std::ostream* out_;
    std::uint32_t tick_rate_;
    Tick tick_ = 0;
    /// As last seen, so that an actor which has left still has its name.
    std::map<ActorId, Actor> actors_;
    std::map<std::string, std::size_t> lines_by_kind_;
    std::set<std::string> printed_subjects_;
};

}  // namespace bitstep::cli
