#include "playback.hpp"

#include "bitstep/internal/report_fields.hpp"
#include "bitstep/replays/player.hpp"
#include "file_errors.hpp"

namespace bitstep::replays {

FileResult<World> load_keyframe(const record::Keyframe& keyframe, const ReplayInfo& info,
                                const Games& known) {
    const auto said = read_snapshot_info(keyframe.snapshot);
    if (!said || said->tick != keyframe.tick || said->rules != info.rules ||
        said->game != info.game || said->game_version != info.game_version) {
        return damaged("the keyframe at tick " + std::to_string(keyframe.tick) +
                       " is no snapshot of that tick");
    }
    return open_snapshot(keyframe.snapshot, known);
}

FileResult<World> load_next_keyframe(ReplayReader& reader, const Games& known) {
    const auto record = reader.next();
    if (!record) return record.error();
    return load_keyframe(std::get<record::Keyframe>(*record), reader.info(), known);
}

Divergence divergence_at(Tick tick, Divergence::Kind kind, const std::string& what) {
    return {.kind = kind,
            .tick = tick,
            .message = "diverged at tick " + std::to_string(tick) + ": " + what};
}

std::optional<Divergence> compare_step(const World& world, const Status& stepped,
                                       const record::Step& step) {
    using enum Divergence::Kind;
    const Tick tick = step.frame.tick;
    if (!stepped) {
        return divergence_at(tick, fault,
                             "it was recorded whole, but now " + stepped.error().text());
    }
    const bool same_events = hash_of(world.report()) == step.events_hash;
    if (world.hash() != step.state_hash) {
        return divergence_at(tick, state,
                             same_events ? "the state differs" : "the state and the events differ");
    }
    if (!same_events) return divergence_at(tick, events, "the events differ");
    return std::nullopt;
}

std::optional<Divergence> compare_closing(const Report& closing, const record::End& end) {
    if (hash_of(closing) == end.events_hash) return std::nullopt;
    return divergence_at(closing.tick, Divergence::Kind::events,
                         "the events of the closing report differ");
}

}  // namespace bitstep::replays
