#include "bitstep/state/snapshot.hpp"

#include <algorithm>

#include "bitstep/internal/game_versions.hpp"
#include "bitstep/internal/loaded_game.hpp"
#include "bitstep/internal/wording.hpp"
#include "bitstep/version.hpp"
#include "state/encoding.hpp"
#include "world/restore.hpp"

namespace bitstep {
namespace {

using internal::ByteReader;
using internal::ByteView;

// The high bit and the line feed reveal a file that was transferred in text mode.
constexpr std::string_view snapshot_magic =
    "\x89"
    "BSSNAP\n";
constexpr std::size_t checksum_bytes = 8;

ByteView magic_bytes() {
    return std::as_bytes(std::span{snapshot_magic});
}

Error damaged_snapshot(const std::string& cause) {
    return {"the snapshot is damaged: " + cause};
}

/// The bytes between the magic number and the checksum, if both are valid.
Result<ByteView> snapshot_payload(ByteView snapshot) {
    if (!is_snapshot(snapshot)) return Error{"not a Bitstep snapshot"};
    if (snapshot.size() < snapshot_magic.size() + checksum_bytes) {
        return damaged_snapshot("it is cut short");
    }
    const ByteView covered = snapshot.first(snapshot.size() - checksum_bytes);
    if (ByteReader{snapshot.last(checksum_bytes)}.u64() != internal::checksum(covered)) {
        return damaged_snapshot("its checksum is wrong, so it was changed or cut short");
    }
    return covered.subspan(snapshot_magic.size());
}

Result<SnapshotInfo> read_header(ByteReader& in) {
    SnapshotInfo info;
    info.format = in.u32();
    if (info.format > format_version) return info;
    info.rules = in.u32();
    info.game = in.text();
    info.game_version = in.u32();
    info.tick = in.u64();
    info.hash = in.u64();
    if (info.format >= internal::module_format) {
        for (std::uint8_t& byte : info.module_digest.emplace()) byte = in.u8();
        info.module = in.raw(in.u32());
    }
    if (in.failed()) return damaged_snapshot("its header is cut short");
    info.state = ByteReader{in}.raw(in.remaining());
    return info;
}

Result<World> read_world(ByteReader& in, const Game& game, const SnapshotInfo& info) {
    const Error malformed = damaged_snapshot("its state is malformed");
    const auto impossible = [&](const Error& cause) {
        return Error{"the snapshot does not fit version " + std::to_string(game.version()) +
                     " of the game \"" + game.name().str() + "\": " + cause.text()};
    };

    Globals globals;
    internal::decode(in, globals);
    const std::uint64_t actor_count = in.varint();
    if (in.failed() || actor_count > actors_max) return malformed;

    Restorer restorer{game, info.rules, info.game_version};
    if (Status begun = restorer.begin(globals); !begun) return impossible(begun.error());
    for (std::uint64_t i = 0; i < actor_count; ++i) {
        Actor actor;
        internal::decode(in, actor);
        if (in.failed()) return malformed;
        if (Status added = restorer.add(actor); !added) return impossible(added.error());
    }
    if (in.remaining() != 0) return malformed;
    Result<World> world = restorer.finish(globals);
    if (!world) return impossible(world.error());
    if (world->tick() != info.tick) return damaged_snapshot("its header has another tick");
    if (!restorer.has_upgraded() && world->hash() != info.hash) {
        return damaged_snapshot("its state does not have the hash that its header gives");
    }
    return world;
}

Bytes write_snapshot(const World& world, bool carries_module) {
    const internal::LoadedGame* const loaded = internal::LoadedGame::of(world.game());
    internal::ByteWriter out;
    out.raw(magic_bytes());
    out.u32(internal::format_of(world.game()));
    out.u32(world.rules());
    out.text(world.game().name().view());
    out.u32(world.game().version());
    out.u64(world.tick());
    out.u64(world.hash());
    if (loaded != nullptr) {
        const ByteView module = carries_module ? loaded->module_bytes() : ByteView{};
        out.raw(std::as_bytes(loaded->module_digest()));
        out.u32(static_cast<std::uint32_t>(module.size()));
        out.raw(module);
    }

    const WorldState& state = state_of(world);
    internal::encode(out, read_globals(state));
    out.varint(world.actor_count());
    Actor actor;
    for (const ActorId id : world.actors()) {
        read_actor(state, state.actors.find(id), every_group, actor);
        internal::encode(out, actor);
    }
    out.u64(internal::checksum(out.view()));
    return out.take();
}

}  // namespace

Bytes save_snapshot(const World& world) {
    return write_snapshot(world, true);
}

Bytes save_snapshot_without_module(const World& world) {
    return write_snapshot(world, false);
}

bool is_snapshot(std::span<const std::byte> start) {
    const std::size_t size = snapshot_magic.size();
    return start.size() >= size && std::ranges::equal(start.first(size), magic_bytes());
}

Result<SnapshotInfo> read_snapshot_info(std::span<const std::byte> snapshot) {
    const Result<ByteView> content = snapshot_payload(snapshot);
    if (!content) return content.error();
    ByteReader in{*content};
    return read_header(in);
}

Result<World> load_snapshot(std::span<const std::byte> snapshot, const Games& known) {
    const Result<ByteView> content = snapshot_payload(snapshot);
    if (!content) return content.error();
    ByteReader in{*content};
    const Result<SnapshotInfo> info = read_header(in);
    if (!info) return info.error();
    Status supported = internal::check_version("format", info->format, format_version);
    if (supported) supported = internal::check_version("rules", info->rules, rules_version);
    if (!supported) return Error{"the snapshot cannot be loaded: " + supported.error().message};
    const Result<const Game*> game =
        internal::find_saved_game(known, info->game.view(), info->game_version);
    if (!game) {
        return Error{"the snapshot needs version " + std::to_string(info->game_version) +
                     " of an " + game.error().message};
    }

    return read_world(in, **game, *info);
}

}  // namespace bitstep
