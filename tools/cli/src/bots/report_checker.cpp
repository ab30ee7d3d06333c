#include "bots/report_checker.hpp"

#include <variant>

namespace bitstep::cli {
namespace {

auto sides_of(const Pair& pair) {
    return std::tuple{pair.a.actor, pair.a.collider, pair.b.actor, pair.b.collider};
}

}  // namespace

Status ReportChecker::check(const json::FullReport& full) {
    const Report& report = full.report;
    if (!report.fault.empty()) return Error{"the world faulted: " + report.fault.str()};
    if (report.tick != tick() + (report.closed ? 0 : 1)) return Error{"a tick has no report"};
    if (!report.closed) frames_.push_back(full.frame.value_or(Frame{}));
    hash_ = full.hash;
    closed_ = report.closed;
    if (report.result) result_ = report.result;
    for (const Event& event : report.events) {
        if (Status counted = count(event); !counted) return counted;
    }
    if (closed_ && !open_.empty()) return Error{"an overlap never ended"};
    return {};
}

Status ReportChecker::count(const Event& event) {
    if (const auto* begin = std::get_if<OverlapBegin>(&event)) {
        ++overlaps_;
        if (!open_.insert(sides_of(*begin)).second) return Error{"an overlap began twice"};
    } else if (const auto* end = std::get_if<OverlapEnd>(&event)) {
        if (open_.erase(sides_of(*end)) == 0) return Error{"an overlap ended that had not begun"};
    } else if (std::holds_alternative<Hit>(event)) {
        ++hits_;
    } else if (std::holds_alternative<GameEvent>(event)) {
        ++game_events_;
    }
    return {};
}

Status ReportChecker::check_resimulation(World world) const {
    while (world.tick() < tick()) {
        if (Status stepped = world.step(frames_[world.tick()]); !stepped) return stepped;
    }
    if (world.hash() != hash_) return Error{"the restored world went another way"};
    return {};
}

}  // namespace bitstep::cli
