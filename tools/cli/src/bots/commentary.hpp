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
[[nodiscard]] std::string in_words(const Values& values);

/// Prints a sample of a match for people: a few lines a second, each about something new.
class Commentary {
public:
    Commentary(std::ostream& out, std::uint32_t tick_rate) : out_(&out), tick_rate_(tick_rate) {}

    /// The report should have the state of the actors, which gives their names and 2D contacts.
    void follow(const json::FullReport& full);
    /// Prints a line in the same columns, whatever the sample holds.
    void note(Tick tick, std::string_view label, std::string_view text);

private:
    void tell(const Hit& hit);
    void tell(const OverlapBegin& begin);
    void tell(const OverlapEnd& end);
    void tell(const CommandFailed& failure);
    void tell(const GameEvent& event);
    void tell_2d(const Actor& before, const Actor& now);
    /// Prints it if there is room, and little has been said of its `kind` and nothing of `subject`.
    void offer(std::string_view label, const std::string& kind, const std::string& subject,
               const std::string& detail = {});
    [[nodiscard]] std::string name_of(ActorId id) const;

    std::ostream* out_;
    std::uint32_t tick_rate_;
    Tick tick_ = 0;
    /// As last seen, so that an actor which has left still has its name.
    std::map<ActorId, Actor> actors_;
    std::map<std::string, std::size_t> kinds_told_;
    std::set<std::string> subjects_told_;
};

}  // namespace bitstep::cli
