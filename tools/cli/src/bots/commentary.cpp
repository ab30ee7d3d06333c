#include "bots/commentary.hpp"

#include <fmt/core.h>

#include <variant>

#include "bitstep/internal/json_writer.hpp"
#include "context.hpp"

namespace bitstep::cli {
namespace {

constexpr std::size_t lines_at_once = 4;
constexpr std::size_t lines_a_second = 4;
constexpr std::size_t lines_of_a_kind = 2;
// The count of each kind starts afresh this often, so that a long match does not fall silent.
constexpr std::uint32_t chapter_seconds = 2;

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

std::string in_words(const Values& values) {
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

void Commentary::follow(const json::FullReport& full) {
    tick_ = full.report.tick;
    if (full.report.closed) return;
    if (tick_ % (Tick{tick_rate_} * chapter_seconds) == 0) kinds_told_.clear();
    for (const Actor& actor : full.actors.value_or(std::vector<Actor>{})) {
        Actor& known = actors_.try_emplace(actor.id, actor).first->second;
        tell_2d(known, actor);
        known = actor;
    }
    // A game's own events are the news, so they get the room first.
    for (const Event& event : full.report.events) {
        if (const auto* raised = std::get_if<GameEvent>(&event)) tell(*raised);
    }
    for (const Event& event : full.report.events) {
        std::visit([this](const auto& each) { tell(each); }, event);
    }
}

void Commentary::tell(const Hit& hit) {
    offer("hit", channels_of(hit), name_of(hit.b.actor) + " against " + name_of(hit.a.actor),
          fmt::format(", {} deep, normal {}", rounded(hit.manifold.depth, 3),
                      rounded(hit.manifold.normal)));
}

void Commentary::tell(const OverlapBegin& begin) {
    offer("overlap", channels_of(begin),
          name_of(begin.a.actor) + " meets " + name_of(begin.b.actor));
}

void Commentary::tell(const OverlapEnd& end) {
    offer("overlap", "end " + channels_of(end),
          name_of(end.a.actor) + " and " + name_of(end.b.actor) + " part",
          end.reason == EndReason::destroyed ? ", as one is destroyed" : "");
}

void Commentary::tell(const CommandFailed& failure) {
    offer("failed", "command", failure.message.str());
}

void Commentary::tell(const GameEvent& event) {
    const std::string data = event.data.empty() ? "" : " (" + in_words(event.data) + ")";
    offer("game", event.name.str(), event.name.str() + data);
}

void Commentary::tell_2d(const Actor& before, const Actor& now) {
    if (!now.position2d) return;
    const std::string name = name_of(now.id);
    const std::string where = fmt::format(" at ({}, {})", now.position2d->x, now.position2d->y);
    if (now.body && before.body) {
        if (now.body->on_ground && !before.body->on_ground)
            offer("2D", "lands", name + " lands" + where);
        if (now.body->hit_wall) offer("2D", "wall", name + " runs into a wall", where);
    }
    if (now.collider2d && now.collider2d->entered) {
        offer("2D", "enters", name_of(now.collider2d->hit) + " enters " + name);
    }
}

void Commentary::offer(std::string_view label, const std::string& kind, const std::string& subject,
                       const std::string& detail) {
    const bool has_room =
        subjects_told_.size() < lines_at_once + tick_ * lines_a_second / tick_rate_;
    std::size_t& told = kinds_told_[std::string{label} + " " + kind];
    if (!has_room || told == lines_of_a_kind || !subjects_told_.insert(subject).second) return;
    ++told;
    note(tick_, label, subject + detail);
}

void Commentary::note(Tick tick, std::string_view label, std::string_view text) {
    *out_ << fmt::format("  tick {:>4}  {:<8} {}\n", tick, label, printable(text)) << std::flush;
}

std::string Commentary::name_of(ActorId id) const {
    const auto found = actors_.find(id);
    if (found != actors_.end() && !found->second.name.empty()) return found->second.name.str();
    const bool has_kind = found != actors_.end() && !found->second.kind.empty();
    return fmt::format("{} #{}", has_kind ? found->second.kind.view() : "actor", number(id));
}

}  // namespace bitstep::cli
