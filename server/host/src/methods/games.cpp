// Uploading, listing, removing and downloading WebAssembly games.
#include <array>
#include <utility>

#include "context.hpp"
#include "methods/chunks.hpp"
#include "methods/methods.hpp"

namespace bitstep::host {
namespace {

/// In the order of `GameSource`.
constexpr std::array<std::string_view, 3> game_source_names{"linked", "file", "upload"};

RpcResult<SharedGame> load_uploaded_game(const Call& call, const UploadChunk& chunk) {
    const auto upload = chunk.complete(call);
    if (!upload) return upload.error();
    Result<SharedGame> game = call->context().games.load(upload->bytes);
    if (!game) return refusal("bad_module", "{}", game.error().text());
    return *std::move(game);
}

RpcAnswer store_game(HostContext& context, const SharedGame& game) {
    const RpcResult<void> added = context.games.add(game);
    if (added) return game_text({game, GameSource::upload});
    if (added.error().reason == "disk_error") context.counters.disk_failures.add();
    return added.error();
}

void reply_with_module_chunk(const Call& call, const SharedGame& game, const ChunkRange& range) {
    if (!game) return call->reply(refusal("unknown_game", "there is no module with that digest"));
    reply_from_worker(call, [game, range]() -> RpcAnswer {
        const std::span<const std::byte> bytes = module_of(*game)->bytes;
        const RpcResult<std::size_t> length = range.length_within(bytes.size());
        if (!length) return length.error();
        ObjectBuilder result;
        range.write(result, bytes.subspan(range.offset, *length), bytes.size());
        return result.text();
    });
}

}  // namespace

std::string game_text(const GameCatalog::Entry& entry) {
    const Game& game = *entry.game;
    ObjectBuilder text;
    text.field("name", game.name()).field("version", game.version());
    text.field("source", game_source_names.at(static_cast<std::size_t>(entry.source)));
    if (const GameModule* const module = module_of(game)) {
        text.field("module", module->digest.hex()).field("size", module->bytes.size());
    }
    return text.text();
}

void game_upload(const Call& call) {
    const UploadChunk chunk = UploadChunk::read(call->params());
    if (refuses_params(call)) return;
    call->post_work([call, chunk] {
        run_step(call, [&] {
            const RpcResult<SharedGame> game = load_uploaded_game(call, chunk);
            if (refuses(call, game)) return;
            reply_from_disk(call, [&context = call->context(), game = *game] {
                return store_game(context, game);
            });
        });
    });
}

void game_list(const Call& call) {
    if (refuses_params(call)) return;
    const std::shared_ptr<const GameCatalog> catalog = call->context().games.catalog();
    call->reply(ObjectBuilder{}.list("games", catalog->entries, game_text).text());
}

void game_remove(const Call& call) {
    std::string name;
    call->params().required("name", name);
    if (refuses_params(call)) return;
    reply_from_disk(call, [&games = call->context().games, name]() -> RpcAnswer {
        const RpcResult<void> removed = games.remove(name);
        return removed ? empty_result() : removed.error();
    });
}

void game_read(const Call& call) {
    std::string text;
    call->params().required("module", text);
    const ChunkRange range = ChunkRange::read(call->params());
    if (refuses_params(call)) return;
    const std::optional<ModuleDigest> digest = ModuleDigest::from_hex(text);
    if (!digest) return call->reply(bad_parameter("module", "expected 64 hexadecimal digits"));
    if (call->is_owner()) {
        return reply_with_module_chunk(call, call->context().games.find(*digest), range);
    }
    enter_room(call, call->state().grant.world, Access::read,
               [digest, range](const Call& guest, Room& room) {
                   if (module_digest(room.game()) != digest) {
                       return guest->reply(
                           refusal("forbidden", "a ticket allows reading only its world's module"));
                   }
                   reply_with_module_chunk(guest, share_game(room.game()), range);
               });
}

}  // namespace bitstep::host
