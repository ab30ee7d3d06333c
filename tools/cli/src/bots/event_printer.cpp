#include "bots/event_printer.hpp"

#include <fmt/core.h>

#include <variant>

#include "bitstep/internal/json_writer.hpp"
#include "context.hpp"

namespace bitstep::cli {
namespace {

constexpr std::size_t burst_lines = 4;
constexpr std::size_t lines_per_second = 4;
constexpr std::size_t lines_per_kind = 2;
// The count for each kind resets this often, so that a long match keeps printing.
constexpr std::uint32_t kind_reset_seconds = 2;

std::string rounded(Fixed number, int decimals) {
    return fmt::format("{:.{}f}", static_cast<double>(number.raw()) / Fixed::raw_one, decimals);
}

std::string rounded(const Vec3& vector) {
    return fmt::format("({}, {}, {})", rounded(vector.x, 2), rounded(vector.y, 2),
                       rounded(vector.z, 2));
}

std::string channels_of(const Pair& pair) {
    return pair.a.channel.str() + " " + pair.b.channel.str();
}

}  // namespace

std::string format_values(const Values& values) {
    std::string text;
    for (const auto& [name, value] : values) {
        text += fmt::format("{}{}: ", text.empty() ? "" : ", ", name.view());
        if (const Vec3* vector = value.get_if<Vec3>()) {
            text += rounded(*vector);
        } else {
            json::Writer{text}.value(value);
        }
    }
    return text;
}

void EventPrinter::print_report(const json::FullReport& full) {
    tick_ = full.report.tick;
    if (full.report.closed) return;
    if (tick_ % (Tick{tick_rate_} * kind_reset_seconds) == 0) lines_by_kind_.clear();
    for (const Actor& actor : full.actors.value_or(std::vector<Actor>{})) {
        Actor& known = actors_.try_emplace(actor.id, actor).first->second;
        print_2d_changes(known, actor);
        known = actor;
    }
    // The game's own events are the most interesting, so they go first.
    for (const Event& event : full.report.events) {
        if (const auto* raised = std::get_if<GameEvent>(&event)) print(*raised);
    }
    for (const Event& event : full.report.events) {
        std::visit([this](const auto& each) { print(each); }, event);
    }
}

void EventPrinter::print(const Hit& hit) {
    print_sampled("hit", channels_of(hit),
                  name_of(hit.b.actor) + " against " + name_of(hit.a.actor),
                  fmt::format(", {} deep, normal {}", rounded(hit.manifold.depth, 3),
                              rounded(hit.manifold.normal)));
}

void EventPrinter::print(const OverlapBegin& begin) {
    print_sampled("overlap", channels_of(begin),
                  name_of(begin.a.actor) + " meets " + name_of(begin.b.actor));
}

void EventPrinter::print(const OverlapEnd& end) {
    print_sampled("overlap", "end " + channels_of(end),
                  name_of(end.a.actor) + " and " + name_of(end.b.actor) + " part",
                  end.reason == EndReason::destroyed ? ", as one is destroyed" : "");
}

void EventPrinter::print(const CommandFailed& failure) {
    print_sampled("failed", "command", failure.message.str());
}

void EventPrinter::print(const GameEvent& event) {
    const std::string data = event.data.empty() ? "" : " (" + format_values(event.data) + ")";
    print_sampled("game", event.name.str(), event.name.str() + data);
}

void EventPrinter::print_2d_changes(const Actor& before, const Actor& now) {
    if (!now.position2d) return;
    const std::string name = name_of(now.id);
    const std::string where = fmt::format(" at ({}, {})", now.position2d->x, now.position2d->y);
    if (now.body && before.body) {
        if (now.body->on_ground && !before.body->on_ground)
            print_sampled("2D", "lands", name + " lands" + where);
        if (now.body->hit_wall) print_sampled("2D", "wall", name + " runs into a wall", where);
    }
    if (now.collider2d && now.collider2d->entered) {
        print_sampled("2D", "enters", name_of(now.collider2d->hit) + " enters " + name);
    }
}

void EventPrinter::print_sampled(std::string_view label, const std::string& kind,
                                 const std::string& subject, const std::string& detail) {
    const bool within_rate =
        printed_subjects_.size() < burst_lines + tick_ * lines_per_second / tick_rate_;
    std::size_t& lines = lines_by_kind_[std::string{label} + " " + kind];
    if (!within_rate || lines == lines_per_kind || !printed_subjects_.insert(subject).second)
        return;
    ++lines;
    print_line(tick_, label, subject + detail);
}

void EventPrinter::print_line(Tick tick, std::string_view label, std::string_view text) {
    *out_ << fmt::format("  tick {:>4}  {:<8} {}\n", tick, label, printable(text)) << std::flush;
}

std::string EventPrinter::name_of(ActorId id) const {
    const auto found = actors_.find(id);
    if (found != actors_.end() && !found->second.name.empty()) return found->second.name.str();
    const bool has_kind = found != actors_.end() && !found->second.kind.empty();
    return fmt::format("{} #{}", has_kind ? found->second.kind.view() : "actor", number(id));
}

}  // namespace bitstep::cli
