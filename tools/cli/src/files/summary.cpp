#include "files/summary.hpp"

#include <string>

#include "bitstep/internal/json_writer.hpp"
#include "bitstep/replays/player.hpp"
#include "bitstep/version.hpp"

namespace bitstep::cli {
namespace {

/// Totals over a replay's records.
struct ReplayTotals {
    std::uint64_t keyframes = 0;
    std::uint64_t hash = 0;
    bool closed = false;
    Text fault;

    void operator()(const record::Keyframe& keyframe) {
        ++keyframes;
        if (const auto info = read_snapshot_info(keyframe.snapshot)) hash = info->hash;
    }
    void operator()(const record::Step& step) { hash = step.state_hash; }
    void operator()(const record::Fault& record) { fault = record.cause; }
    void operator()(const record::End& /*end*/) { closed = true; }
    void operator()(record::None /*none*/) {}
};

template <class Info>
json::Writer begin_summary(std::string& line, const char* type, const Info& info) {
    return json::Writer{line}
        .begin_object()
        .field("type", type)
        .field("format", info.format)
        .field("rules", info.rules)
        .field("game", info.game)
        .field("game_version", info.game_version);
}

FileStatus print_replay_summary(const ByteSource& source, const Context& context) {
    auto reader = ReplayReader::open(source);
    if (!reader) return reader.error();
    ReplayTotals totals;
    while (true) {
        const auto record = reader->next();
        if (!record) return record.error();
        if (std::holds_alternative<record::None>(*record)) break;
        std::visit(totals, *record);
    }
    const ReplayInfo& info = reader->info();
    const ReplayPlace& end = reader->place();
    std::string line;
    json::Writer out = begin_summary(line, "replay", info);
    if (info.module) out.field("module", info.module->hex());
    out.field("start_tick", info.start_tick)
        .field("tick", end.tick)
        .field("ticks", end.tick - info.start_tick)
        .field("hash", json::Hash{totals.hash})
        .field("keyframes", totals.keyframes)
        .field("closed", totals.closed);
    if (!totals.fault.empty()) out.field("fault", totals.fault);
    out.field("bytes", end.offset).end_object();
    context.out << line << '\n';
    return check_playable(info, context.finder());
}

FileStatus print_snapshot_summary(const ByteSource& source, const Context& context) {
    const auto bytes = read_all(source);
    if (!bytes) return io_error(bytes.error());
    const auto world = open_snapshot(*bytes, context.finder());
    const auto info = read_snapshot_info(*bytes);
    if (info && info->format <= format_version) {
        std::string line;
        json::Writer out = begin_summary(line, "snapshot", *info);
        if (info->module_digest) out.field("module", ModuleDigest{*info->module_digest}.hex());
        out.field("tick", info->tick).field("hash", json::Hash{info->hash});
        if (world) out.field("actor_count", world->actor_count());
        out.field("bytes", bytes->size()).end_object();
        context.out << line << '\n';
    }
    return world ? FileStatus{} : world.error();
}

}  // namespace

FileStatus print_summary(const OpenedFile& file, const Context& context) {
    if (file.kind == OpenedFile::Kind::replay) return print_replay_summary(*file.source, context);
    return print_snapshot_summary(*file.source, context);
}

}  // namespace bitstep::cli
