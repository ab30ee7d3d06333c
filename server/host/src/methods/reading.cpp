// The state, the report and the snapshot of any tick.
#include "methods/bytes.hpp"
#include "methods/methods.hpp"
#include "methods/source.hpp"

namespace bitstep::host {
namespace {

/// The snapshot is kept until its last chunk is read.
Answer snapshot_chunk(std::optional<Scratch::Download>& download, const Slice& slice) {
    const Outcome<std::size_t> length = slice.length_within(download->bytes.size());
    if (!length) return length.error();
    Object result;
    result.tick_and_hash(download->tick, download->hash);
    const std::span<const std::byte> bytes = download->bytes;
    if (slice.write(result, bytes.subspan(slice.offset, *length), bytes.size())) download.reset();
    return result.text();
}

}  // namespace

Answer world_state(const Call& call) {
    const Source source = Source::read(call->params());
    return read_source(call, source, Reading::whole, [](const Moment& moment) {
        std::string text;
        json::write_state(text, moment.world);
        return text;
    });
}

Answer world_report(const Call& call) {
    const Source source = Source::read(call->params());
    bool state = false;
    bool closing = false;
    call->params().optional("state", state);
    call->params().optional("closing", closing);
    return read_source(call, source, Reading::recorded, [state, closing](const Moment& moment) {
        std::string text;
        const World* actors = state ? &moment.world : nullptr;
        if (closing) {
            json::write_report(text, moment.world.closing_report(), moment.hash,
                               {.actors = actors});
        } else {
            json::write_report(text, moment.report, moment.hash,
                               {.actors = actors, .frame = &moment.frame});
        }
        return text;
    });
}

Answer world_snapshot(const Call& call) {
    const Source source = Source::read(call->params());
    const Slice slice = Slice::read(call->params());
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    if (slice.offset > 0 && !source.tick) {
        return bad_parameter("tick", "a chunk after the first needs the tick that the first gave");
    }
    const std::string name = source.world + ':' + source.path;
    std::optional<Scratch::Download>& download = call->scratch().download;
    if (slice.offset > 0 && download && download->source == name && download->tick == source.tick) {
        return snapshot_chunk(download, slice);
    }
    return read_source(
        call, source, Reading::whole, [&download, name, slice](const Moment& moment) {
            const World& world = moment.world;
            download = Scratch::Download{name, world.tick(), world.hash(), save_snapshot(world)};
            return snapshot_chunk(download, slice);
        });
}

}  // namespace bitstep::host
