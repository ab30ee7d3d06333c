#include "transfers.hpp"

#include <algorithm>
#include <utility>

#include "bitstep/internal/chunks.hpp"

namespace bitstep::peer {
namespace {

// Small enough to cross a slow link well within the peer's time-out.
constexpr std::size_t chunk_bytes = std::size_t{256} * 1024;
// The upload itself may be what breaks each connection.
constexpr std::uint32_t upload_attempts_max = 3;
// More than an upload's message has besides its data.
constexpr std::size_t upload_envelope_bytes = 256;

}  // namespace

void SnapshotDownload::start(bool has_module, OnDone on_done) {
    has_module_ = has_module;
    on_done_ = std::move(on_done);
    tick_.reset();
    bytes_.clear();
    request_chunk();
}

void SnapshotDownload::request_chunk() {
    ObjectBuilder params = in_world(world_);
    params.field("tick", tick_).field("offset", bytes_.size()).field("length", chunk_bytes);
    if (has_module_) params.field("with_module", false);
    connection_->request("world_snapshot", params,
                         [this](const json::Tree& chunk) { return on_chunk(chunk); });
}

Status SnapshotDownload::on_chunk(const json::Tree& chunk) {
    json::ObjectReader reader{chunk};
    reader.required("tick", tick_.emplace());
    if (Status status = reader.status(); !status) return status;
    const Result<bool> last = internal::append_chunk(chunk, bytes_);
    if (!last) return last.error();
    if (*last) {
        on_done_(std::exchange(bytes_, {}));
    } else {
        request_chunk();
    }
    return {};
}

void ModuleDownload::start(const ModuleDigest& digest, OnDone on_done) {
    on_done_ = std::move(on_done);
    if (std::exchange(digest_, digest) != digest) bytes_.clear();
    request_chunk();
}

void ModuleDownload::request_chunk() {
    ObjectBuilder params;
    params.field("module", digest_.hex())
        .field("offset", bytes_.size())
        .field("length", chunk_bytes);
    connection_->request("game_read", params,
                         [this](const json::Tree& chunk) { return on_chunk(chunk); });
}

Status ModuleDownload::on_chunk(const json::Tree& chunk) {
    const Result<bool> last = internal::append_chunk(chunk, bytes_);
    if (!last) return last.error();
    if (*last || bytes_.size() > module_bytes_max) {
        on_done_(std::exchange(bytes_, {}));
    } else {
        request_chunk();
    }
    return {};
}

void DesyncUpload::start(const World& wrong) {
    if (!bytes_.empty()) return;
    tick_ = wrong.tick();
    hash_ = wrong.hash();
    bytes_ = save_snapshot_without_module(wrong);
    attempts_ = 0;
    resume();
}

void DesyncUpload::resume() {
    if (bytes_.empty() || !connection_->is_signed_in()) return;
    if (++attempts_ > upload_attempts_max) return finish();
    // The server takes a state only after it has seen the wrong hash on the same connection.
    connection_->notify("report_hash", internal::hash_params(world_, tick_, hash_));
    send(0);
}

void DesyncUpload::send(std::size_t offset) {
    const std::size_t base64_bytes_max = connection_->message_bytes_max() - upload_envelope_bytes;
    const std::size_t next = offset + std::min(internal::piece_bytes_max, base64_bytes_max / 4 * 3);
    const bool last = next >= bytes_.size();
    const auto on_taken = [this, last, next](const json::Tree&) {
        last ? finish() : send(next);
        return Status{};
    };
    // The match goes on whether or not the server takes the upload.
    const auto on_refused = [this](const json::RpcError&) {
        finish();
        return true;
    };
    connection_->request(
        last ? "desync_report" : "upload",
        internal::with_piece(last ? in_world(world_) : ObjectBuilder{},
                             std::span{bytes_}.first(std::min(next, bytes_.size())), offset),
        on_taken, on_refused);
}

}  // namespace bitstep::peer
