// Checking a peer's hashes, and finding out why one was wrong.
#include <utility>

#include "bitstep/state/diff.hpp"
#include "context.hpp"
#include "methods/bytes.hpp"
#include "methods/methods.hpp"
#include "methods/source.hpp"

namespace bitstep::host {
namespace {

/// Who is being checked, as it stood in the room.
struct Suspect {
    Call call;
    std::shared_ptr<Room> room;
    std::optional<Seat> seat;
};

Suspect suspect_in(Room& room, const Call& call) {
    const Tenant* tenant = room.seats().held_by(*call);
    return {call, room.shared_from_this(),
            tenant != nullptr ? std::optional{tenant->seat()} : std::nullopt};
}

Answer verdict(bool match) {
    return Object{}.field("match", match).text();
}

Answer mismatch(const Suspect& suspect, Tick tick, std::uint64_t right_hash) {
    Session& session = *suspect.call;
    const Room& room = *suspect.room;
    std::optional<Scratch::Desync>& known = session.scratch().desync;
    // Every later hash of a peer that has diverged is wrong too, and is not news.
    if (!known || known->world_id != room.setup().id) {
        known = Scratch::Desync{room.setup().id, tick};
        session.context().counters.desyncs.add();
        session.context().log.warning(
            "world '{}': {} ({}) has a wrong hash at tick {}", room.name(),
            suspect.seat ? fmt::format("seat {}", *suspect.seat) : "a watcher", session.address(),
            tick);
    }
    session.notify("desync",
                   Object{}.field("world", room.name()).tick_and_hash(tick, right_hash).text());
    return verdict(false);
}

std::string difference_text(const Difference& difference) {
    Object entry;
    if (difference.actor != ActorId::none) entry.field("actor", difference.actor);
    entry.field("field", difference.field);
    return entry.field("server", difference.a).field("peer", difference.b).text();
}

/// A peer's state beside the server's at the same tick.
struct Bundle {
    std::string summary;
    Bytes server;
    Bytes peer;
};

Refusal over_quota(const Suspect& suspect) {
    return refusal("limit", "world '{}' has reached its limit of desync bundles for {}",
                   suspect.room->name(), suspect.seat ? "this seat" : "watchers");
}

/// The summary comes last, so a bundle that has one is whole.
Answer write_bundle(const Suspect& suspect, const std::string& stem, const Bundle& bundle) {
    BundleQuota& quota = suspect.room->bundle_quota();
    if (!quota.take(suspect.seat)) return over_quota(suspect);
    Context& context = suspect.call->context();
    DataFolder& folder = context.folder;
    Status status = folder.replace(stem + ".peer.snapshot", bundle.peer);
    if (status && bundle.server.size() <= context.settings.desync_bytes_max) {
        status = folder.replace(stem + ".server.snapshot", bundle.server);
    }
    if (status) status = folder.replace(stem + ".json", std::as_bytes(std::span{bundle.summary}));
    folder.prune_bundles();
    if (!status) {
        quota.give_back(suspect.seat);
        return disk_refusal(status.error());
    }
    context.log.warning("wrote the desync bundle {}.json", stem);
    return bundle.summary;
}

Answer compare(const Suspect& suspect, Tick wrong_tick, const World& server, Bytes peer_bytes) {
    Context& context = suspect.call->context();
    const Room& room = *suspect.room;
    const auto peer = open_snapshot(peer_bytes, {&room.game()});
    if (!peer) return file_refusal("the uploaded data", peer.error());

    const std::string stem = context.folder.new_bundle_path(room.name());
    Bundle bundle{.summary = Object{}
                                 .field("world", room.name())
                                 .field("seat", suspect.seat)
                                 .field("wrong_hash_tick", wrong_tick)
                                 .field("tick", server.tick())
                                 .field("server_hash", json::Hash{server.hash()})
                                 .field("peer_hash", json::Hash{peer->hash()})
                                 .list("differences", diff(server, *peer), difference_text)
                                 .field("replay", room.replay_path())
                                 .field("path", stem + ".json")
                                 .text(),
                  .server = save_snapshot(server),
                  .peer = std::move(peer_bytes)};
    return continue_on(Lane::disk, suspect.call, [suspect, stem, bundle = std::move(bundle)] {
        return write_bundle(suspect, stem, bundle);
    });
}

}  // namespace

Answer report_hash(const Call& call, Room& room) {
    Tick tick = 0;
    json::Hash hash;
    call->params().required("tick", tick);
    call->params().required("hash", hash);
    if (const Outcome<void> params = check_params(call); !params) return params.error();

    if (const std::optional<std::uint64_t> right = room.recent_hash(tick)) {
        return *right == hash.value ? verdict(true)
                                    : mismatch(suspect_in(room, call), tick, *right);
    }
    return read_past(
        call, room, tick, [suspect = suspect_in(room, call), tick, hash](const Moment& moment) {
            return moment.hash == hash.value ? verdict(true) : mismatch(suspect, tick, moment.hash);
        });
}

Answer desync_report(const Call& call, Room& room) {
    const Piece piece = Piece::read(call->params());
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    std::optional<Scratch::Desync>& known = call->scratch().desync;
    if (!known || known->world_id != room.setup().id) {
        return refusal("no_desync", "no wrong hash of world '{}' came before it", room.name());
    }
    const Tick wrong_tick = std::exchange(known, std::nullopt)->tick;

    Outcome<Bytes> bytes = piece.complete(call);
    if (!bytes) return bytes.error();
    const Settings& settings = call->context().settings;
    if (bytes->size() > settings.desync_bytes_max) {
        return refusal("limit", "a bundle's snapshot has a limit of {} bytes",
                       settings.desync_bytes_max);
    }
    const Result<SnapshotInfo> info = read_snapshot_info(*bytes);
    if (!info) return refusal("bad_file", "the uploaded data: {}", info.error().text());
    const Suspect suspect = suspect_in(room, call);
    if (settings.desync_bundles_max == 0 || !room.bundle_quota().has_room(suspect.seat)) {
        return over_quota(suspect);
    }
    return read_past(call, room, info->tick,
                     [suspect, wrong_tick, peer = *std::move(bytes)](const Moment& moment) {
                         return compare(suspect, wrong_tick, moment.world, peer);
                     });
}

}  // namespace bitstep::host
