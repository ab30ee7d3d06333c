#include "playback.hpp"

#include "bitstep/internal/report_fields.hpp"
#include "bitstep/version.hpp"
#include "file_errors.hpp"

namespace bitstep::replays {

ReplayInfo file_info(const SnapshotInfo& snapshot) {
    ReplayInfo info{snapshot.format, snapshot.rules, snapshot.game, snapshot.game_version,
                    snapshot.tick};
    if (snapshot.module_digest) info.module = ModuleDigest{*snapshot.module_digest};
    return info;
}

FileResult<SnapshotInfo> read_supported_info(std::span<const std::byte> snapshot) {
    if (!is_snapshot(snapshot))
        return FileError{FileError::Kind::foreign, "not a Bitstep snapshot"};
    const auto info = read_snapshot_info(snapshot);
    if (!info) return FileError{FileError::Kind::damaged, info.error().text()};
    if (auto has = require_version("format", info->format, format_version); !has)
        return has.error();
    if (auto has = require_version("rules", info->rules, rules_version); !has) return has.error();
    return *info;
}

FileResult<World> restore(std::span<const std::byte> snapshot, std::uint32_t game_version,
                          const Game& game) {
    auto world = load_snapshot(snapshot, {&game});
    if (world) return *std::move(world);
    if (auto same = check_game_version(game_version, game); !same) {
        return FileError{same.error().kind, same.error().message + ", and " + world.error().text()};
    }
    return FileError{FileError::Kind::damaged, world.error().text()};
}

bool is_keyframe_of(const SnapshotInfo& snapshot, Tick tick, const ReplayInfo& replay) {
    ReplayInfo expected = replay;
    expected.start_tick = tick;
    return file_info(snapshot) == expected && snapshot.module.empty();
}

FileResult<World> load_keyframe(const record::Keyframe& keyframe, const ReplayInfo& info,
                                const Game& game) {
    const auto said = read_snapshot_info(keyframe.snapshot);
    if (!said || !is_keyframe_of(*said, keyframe.tick, info)) {
        return damaged("the keyframe at tick " + std::to_string(keyframe.tick) +
                       " is no snapshot of that tick");
    }
    return restore(keyframe.snapshot, info.game_version, game);
}

FileResult<World> load_next_keyframe(ReplayReader& reader, const Game& game) {
    const auto record = reader.next();
    if (!record) return record.error();
    return load_keyframe(std::get<record::Keyframe>(*record), reader.info(), game);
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
