#include "bitstep/replays/player.hpp"

#include <utility>

#include "file_errors.hpp"
#include "junk_tail.hpp"
#include "playback.hpp"

namespace bitstep {
namespace {

FileStatus status_of(const std::optional<Divergence>& divergence) {
    if (!divergence) return {};
    return FileError{FileError::Kind::diverged, divergence->message};
}

FileError lacks_tick(Tick tick, const char* bound_name, Tick bound) {
    return {FileError::Kind::out_of_range, "has no tick " + std::to_string(tick) + ": its " +
                                               bound_name + " is " + std::to_string(bound)};
}

}  // namespace

Player::Player(ReplayReader reader, World world)
    : reader_(std::move(reader)), world_(std::move(world)) {}

FileResult<Player> Player::open(const ByteSource& source, const GameFinder& games,
                                std::optional<Tick> tick) {
    if (tick == ReplayReader::last_tick) {
        const auto summary = summarize(source);
        if (!summary) return summary.error();
        tick = summary->end.tick;
    }
    auto reader = ReplayReader::open(source);
    if (!reader) return reader.error();
    const auto code = games.find(reader->info(), reader->module());
    if (!code) return code.error();
    const Tick start = reader->info().start_tick;
    if (tick) {
        if (*tick < start) return lacks_tick(*tick, "first", start);
        if (auto found = reader->seek(*tick); !found) return found.error();
    }
    auto world = replays::load_next_keyframe(*reader, *code->game);
    if (!world) return world.error();

    Player player{*std::move(reader), *std::move(world)};
    if (auto played = player.play_to(tick.value_or(start)); !played) return played.error();
    return player;
}

FileResult<bool> Player::next() {
    while (true) {
        auto record = reader_.next();
        if (!record) return record.error();
        if (std::holds_alternative<record::None>(*record)) return false;
        if (std::holds_alternative<record::Keyframe>(*record)) continue;
        if (const auto* fault = std::get_if<record::Fault>(&*record)) {
            world_.fail(fault->cause);
            continue;
        }
        if (auto same = replays::check_game_version(info().game_version, world_.game()); !same)
            return same.error();
        auto* step = std::get_if<record::Step>(&*record);
        const FileStatus played = step ? play(*step) : close(std::get<record::End>(*record));
        if (!played) return played.error();
        return true;
    }
}

FileStatus Player::play_to(Tick tick) {
    while (world_.tick() < tick) {
        const auto played = next();
        if (!played) return played.error();
        if (!*played) return lacks_tick(tick, "last", world_.tick());
    }
    return {};
}

FileStatus Player::play(record::Step& step) {
    const Status stepped = world_.step(step.frame);
    FileStatus status = status_of(replays::compare_step(world_, stepped, step));
    frame_ = std::move(step.frame);
    return status;
}

FileStatus Player::close(const record::End& end) {
    closing_ = world_.closing_report();
    return status_of(replays::compare_closing(*closing_, end));
}

FileStatus check_playable(const ReplayInfo& info, const GameFinder& games) {
    const bool is_overridden = games.is_overridden(info.game);
    if (info.module && !is_overridden) return {};
    return replays::check_game_version(is_overridden ? games.overrides : games.known, info.game,
                                       info.game_version);
}

FileResult<Recovery> recover(const ByteSource& source, const GameFinder& games) {
    auto summary = summarize(source);
    const bool is_damaged = !summary && summary.error().kind == FileError::Kind::damaged;
    if (is_damaged) {
        const auto before_junk = replays::summarize_before_junk(source);
        if (!before_junk) return before_junk.error();
        if (const std::optional<ReplaySummary>& sound = *before_junk) summary = *sound;
    }
    if (!summary) return summary.error();
    const auto player = Player::open(source, games, summary->end.tick);
    if (!player) return player.error();

    Recovery recovery{.info = summary->info,
                      .world = player->world(),
                      .end = summary->end,
                      .closed = summary->closed,
                      .ends_in_junk = is_damaged};
    const FileStatus same_version =
        replays::check_game_version(summary->info.game_version, recovery.world.game());
    if (!summary->fault.empty()) {
        // Only the version that faulted can write the closing report that this replay needs.
        if (!same_version && !summary->closed) return same_version.error();
        recovery.world.fail(summary->fault);
    }
    recovery.needs_new_replay =
        !same_version || module_digest(recovery.world.game()) != summary->info.module;
    return recovery;
}

FileResult<World> open_snapshot(std::span<const std::byte> snapshot, const GameFinder& games) {
    const auto info = replays::read_supported_info(snapshot);
    if (!info) return info.error();
    const auto code = games.find(replays::file_info(*info), info->module);
    if (!code) return code.error();
    return replays::restore(snapshot, info->game_version, *code->game);
}

}  // namespace bitstep
