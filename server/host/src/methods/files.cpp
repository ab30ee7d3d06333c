#include <algorithm>

#include "context.hpp"
#include "methods/bytes.hpp"
#include "methods/methods.hpp"
#include "store/paths.hpp"

namespace bitstep::host {
namespace {

std::string file_text(const StoredFile& file) {
    Object entry;
    entry.field("path", file.path).field("kind", file.kind);
    entry.field("size", file.size).field("modified", file.modified);
    if (file.kind == save_files.name) entry.field("name", file.name);
    if (file.in_use) entry.field("world", file.name);
    return entry.text();
}

Answer read_chunk(DataFolder& folder, const std::string& path, const Slice& slice) {
    const auto file = folder.open_stored(path);
    if (!file) return file.error();
    const Result<std::uint64_t> size = (*file)->size();
    if (!size) return disk_refusal({size.error().message, path});
    const Outcome<std::size_t> length = slice.length_within(*size);
    if (!length) return length.error();

    Bytes data(*length);
    const Result<std::size_t> count = (*file)->read(slice.offset, data);
    if (!count) return disk_refusal({count.error().message, path});
    Object result;
    slice.write(result, std::span{data}.first(*count), *size);
    return result.text();
}

}  // namespace

Answer file_list(const Call& call) {
    std::optional<std::string> kind;
    call->params().optional("kind", kind);
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    if (kind && std::ranges::count(stored_kinds, *kind, &FileKind::name) == 0) {
        return bad_parameter("kind", "expected save, replay or desync");
    }
    return continue_on(Lane::disk, call, [&folder = call->context().folder, kind]() -> Answer {
        auto files = folder.list();
        if (!files) return disk_refusal(files.error());
        std::erase_if(*files,
                      [&kind](const StoredFile& file) { return kind && file.kind != *kind; });
        return Object{}.list("files", *files, file_text).text();
    });
}

Answer file_read(const Call& call) {
    std::string path;
    call->params().required("path", path);
    const Slice slice = Slice::read(call->params());
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    return continue_on(Lane::disk, call, [&folder = call->context().folder, path, slice] {
        return read_chunk(folder, path, slice);
    });
}

Answer file_delete(const Call& call) {
    std::string path;
    call->params().required("path", path);
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    return continue_on(Lane::disk, call, [&context = call->context(), path]() -> Answer {
        if (const Outcome<void> deleted = context.folder.delete_stored(path); !deleted) {
            return deleted.error();
        }
        context.log.info("deleted {}", path);
        return nothing();
    });
}

Answer upload(const Call& call) {
    const Piece piece = Piece::read(call->params());
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    const Scratch& scratch = call->scratch();
    // A guest has no other use for one, and should not hold memory for nothing.
    if (scratch.grant.role != Role::owner && !scratch.desync) {
        return refusal("no_desync", "a ticket allows an upload only after a wrong hash");
    }
    if (const Outcome<void> stored = piece.store(call); !stored) return stored.error();
    return Object{}.field("size", scratch.upload.size()).text();
}

}  // namespace bitstep::host
