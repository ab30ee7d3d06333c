#include "notices.hpp"

#include <array>
#include <utility>

#include "bitstep/internal/json_writer.hpp"

namespace bitstep::c {
namespace {

constexpr std::size_t notice_bytes_max = std::size_t{16} << 20;

}  // namespace

template <class Fill>
void Notices::add(std::string_view type, Fill fill) {
    if (items_.size() > notice_bytes_max) {
        ++skipped_;
        return;
    }
    if (!items_.empty()) items_ += ',';
    json::Writer out{items_};
    fill(out.begin_object().field("type", type));
    out.end_object();
}

std::string Notices::take() {
    std::string text;
    json::Writer out{text};
    out.begin_array().raw(std::exchange(items_, {}));
    if (skipped_ > 0) {
        out.begin_object().field("type", "overflow").field("skipped", std::exchange(skipped_, 0));
        out.end_object();
    }
    out.end_array();
    return text;
}

void Notices::on_snapshot(const World& world) {
    add("snapshot", [&](json::Writer& out) { out.field("tick", world.tick()); });
}

void Notices::on_tick(const World& world, const Frame& frame) {
    add("tick", [&](json::Writer& out) {
        out.field("tick", frame.tick).field("hash", json::Hash{world.hash()});
    });
}

void Notices::on_event(Tick tick, const Event& event, Certainty certainty) {
    static constexpr std::array<std::string_view, 4> names{"predicted", "confirmed", "foreseen",
                                                           "revoked"};
    add("event", [&](json::Writer& out) {
        out.field("tick", tick).field("certainty", names.at(static_cast<std::size_t>(certainty)));
        out.field("event", event);
    });
}

void Notices::on_action_lost(const Action& action, ActionLoss loss) {
    add("action_lost", [&](json::Writer& out) {
        out.field("action", action)
            .field("loss", loss == ActionLoss::dropped ? "dropped" : "unknown");
    });
}

void Notices::on_desync(Tick tick) {
    add("desync", [&](json::Writer& out) { out.field("tick", tick); });
}

void Notices::on_ticket_expired() {
    add("ticket_expired", [](json::Writer& /*out*/) {});
}

}  // namespace bitstep::c
