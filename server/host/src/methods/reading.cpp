// The state, the report and the snapshot of any tick, and queries.
#include "bitstep/internal/json_query.hpp"
#include "methods/chunks.hpp"
#include "methods/methods.hpp"
#include "methods/source.hpp"

namespace bitstep::host {
namespace {

/// The snapshot is kept until its last chunk is read.
RpcAnswer snapshot_chunk(std::optional<SessionState::Download>& download, const ChunkRange& range) {
    const RpcResult<std::size_t> length = range.length_within(download->bytes.size());
    if (!length) return length.error();
    ObjectBuilder result;
    result.tick_and_hash(download->tick, download->hash);
    const std::span<const std::byte> bytes = download->bytes;
    if (range.write(result, bytes.subspan(range.offset, *length), bytes.size())) download.reset();
    return result.text();
}

RpcAnswer start_download(const Call& call, const std::string& name, const World& world,
                         const ChunkRange& range, bool with_module) {
    std::optional<SessionState::Download>& download = call->state().download;
    download.reset();
    Bytes bytes = with_module ? save_snapshot(world) : save_snapshot_without_module(world);
    RpcResult<MemoryLease> lease = call->reserve(bytes.capacity());
    if (!lease) return lease.error();
    download = SessionState::Download{name, world.tick(), world.hash(), std::move(bytes),
                                      *std::move(lease)};
    return snapshot_chunk(download, range);
}

}  // namespace

void world_state(const Call& call) {
    const Source source = Source::read(call->params());
    read_source(call, source, Reading::whole, [](const TickView& view) {
        std::string text;
        json::write_state(text, view.world);
        return text;
    });
}

void world_report(const Call& call) {
    const Source source = Source::read(call->params());
    bool state = false;
    bool closing = false;
    call->params().optional("state", state);
    call->params().optional("closing", closing);
    read_source(call, source, Reading::recorded, [state, closing](const TickView& view) {
        std::string text;
        const World* actors = state ? &view.world : nullptr;
        if (closing) {
            json::write_report(text, view.world.closing_report(), view.hash, {.actors = actors});
        } else {
            json::write_report(text, view.report, view.hash,
                               {.actors = actors, .frame = &view.frame});
        }
        return text;
    });
}

void world_snapshot(const Call& call) {
    const Source source = Source::read(call->params());
    const ChunkRange range = ChunkRange::read(call->params());
    bool with_module = true;
    call->params().optional("with_module", with_module);
    if (refuses_params(call)) return;
    if (range.offset > 0 && !source.tick) {
        return call->reply(
            bad_parameter("tick", "a chunk after the first needs the tick that the first gave"));
    }
    const std::string name = source.world + (with_module ? '+' : '-') + source.path;
    std::optional<SessionState::Download>& download = call->state().download;
    if (range.offset > 0 && download && download->source == name && download->tick == source.tick) {
        return reply_from_worker(call,
                                 [&download, range] { return snapshot_chunk(download, range); });
    }
    const Reading reading = with_module ? Reading::whole_with_module : Reading::whole;
    read_source(call, source, reading, [call, name, range, with_module](const TickView& view) {
        return start_download(call, name, view.world, range, with_module);
    });
}

void query(const Call& call) {
    const Source source = Source::read(call->params());
    const json::Query run = *json::read_query(call->message().method(), call->params());
    read_source(call, source, Reading::brief,
                [run](const TickView& view) { return run(view.world); });
}

void geometry(const Call& call) {
    const auto result = json::answer_geometry(call->message().method(), call->params());
    if (refuses_params(call)) return;
    BITSTEP_ASSERT(result.has_value());
    call->reply(*result);
}

}  // namespace bitstep::host
