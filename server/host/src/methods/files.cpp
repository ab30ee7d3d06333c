#include <algorithm>

#include "context.hpp"
#include "methods/chunks.hpp"
#include "methods/methods.hpp"
#include "store/paths.hpp"

namespace bitstep::host {
namespace {

std::string file_text(const StoredFile& file, const ReplayIndex& replays) {
    ObjectBuilder entry;
    entry.field("path", file.path).field("kind", file.kind);
    entry.field("size", file.size).field("modified", file.modified);
    if (file.kind == save_files.name) entry.field("name", file.name);
    if (replays.is_in_use(file.path)) entry.field("world", file.name);
    return entry.text();
}

RpcAnswer list_files(HostContext& context, const std::optional<std::string>& kind) {
    auto files = context.folder.list();
    if (!files) return disk_refusal(files.error());
    std::erase_if(*files, [&kind](const StoredFile& file) { return kind && file.kind != *kind; });
    const auto describe = [&context](const StoredFile& file) {
        return file_text(file, context.replays);
    };
    return ObjectBuilder{}.list("files", *files, describe).text();
}

RpcAnswer delete_file(HostContext& context, const std::string& path) {
    if (context.replays.is_in_use(path)) {
        return refusal("file_in_use", "'{}' is in use: close its world first", path);
    }
    if (const RpcResult<void> deleted = context.folder.delete_stored(path); !deleted) {
        return deleted.error();
    }
    context.replays.forget(path);
    context.log.info("deleted {}", path);
    return empty_result();
}

RpcAnswer read_chunk(DataFolder& folder, const std::string& path, const ChunkRange& range) {
    const auto file = folder.open_stored(path);
    if (!file) return file.error();
    const Result<std::uint64_t> size = (*file)->size();
    if (!size) return disk_refusal({size.error().message, path});
    const RpcResult<std::size_t> length = range.length_within(*size);
    if (!length) return length.error();

    Bytes data(*length);
    const Result<std::size_t> count = (*file)->read(range.offset, data);
    if (!count) return disk_refusal({count.error().message, path});
    ObjectBuilder result;
    range.write(result, std::span{data}.first(*count), *size);
    return result.text();
}

}  // namespace

void file_list(const Call& call) {
    std::optional<std::string> kind;
    call->params().optional("kind", kind);
    if (refuses_params(call)) return;
    if (kind && std::ranges::count(stored_kinds, *kind, &FileKind::name) == 0) {
        return call->reply(bad_parameter("kind", "expected save, replay or desync"));
    }
    call->context().rooms.after_start([call, kind] {
        reply_from_worker(call,
                          [&context = call->context(), kind] { return list_files(context, kind); });
    });
}

void file_read(const Call& call) {
    std::string path;
    call->params().required("path", path);
    const ChunkRange range = ChunkRange::read(call->params());
    if (refuses_params(call)) return;
    reply_from_worker(call, [&folder = call->context().folder, path, range] {
        return read_chunk(folder, path, range);
    });
}

void file_delete(const Call& call) {
    std::string path;
    call->params().required("path", path);
    if (refuses_params(call)) return;
    reply_from_disk(call,
                    [&context = call->context(), path] { return delete_file(context, path); });
}

void upload(const Call& call) {
    const UploadChunk chunk = UploadChunk::read(call->params());
    if (refuses_params(call)) return;
    // A guest has no other use for an upload.
    if (!call->is_owner() && !call->state().desync) {
        return call->reply(
            refusal("no_desync", "a ticket allows an upload only after a wrong hash"));
    }
    if (refuses(call, chunk.store(call))) return;
    call->reply(ObjectBuilder{}.field("size", call->state().upload.bytes.size()).text());
}

}  // namespace bitstep::host
