#include "transfers.hpp"

#include <utility>

#include "bitstep/internal/chunks.hpp"

namespace bitstep::peer {
namespace {

// Small enough to cross a slow link well within the peer's time-out.
constexpr std::size_t chunk_bytes = std::size_t{256} * 1024;

}  // namespace

void SnapshotDownload::start(OnDone on_done) {
    on_done_ = std::move(on_done);
    tick_.reset();
    bytes_.clear();
    ask();
}

void SnapshotDownload::ask() {
    Params params = in_world(world_);
    params.add("tick", tick_).add("offset", bytes_.size()).add("length", chunk_bytes);
    link_->request("world_snapshot", params,
                   [this](const json::Tree& chunk) { return take(chunk); });
}

Status SnapshotDownload::take(const json::Tree& chunk) {
    json::ObjectReader reader{chunk};
    reader.required("tick", tick_.emplace());
    if (Status status = reader.status(); !status) return status;
    const Result<bool> last = internal::append_chunk(chunk, bytes_);
    if (!last) return last.error();
    if (*last) {
        on_done_(std::exchange(bytes_, {}));
    } else {
        ask();
    }
    return {};
}

void DesyncUpload::start(const World& wrong) {
    if (!bytes_.empty()) return;
    tick_ = wrong.tick();
    hash_ = wrong.hash();
    bytes_ = save_snapshot(wrong);
    resume();
}

void DesyncUpload::resume() {
    if (bytes_.empty()) return;
    // The server takes a state only after it has seen the wrong hash on the same connection.
    link_->notify("report_hash", internal::hash_params(world_, tick_, hash_));
    send(0);
}

void DesyncUpload::send(std::size_t offset) {
    const std::size_t next = offset + internal::piece_bytes_max;
    const bool last = next >= bytes_.size();
    const auto on_taken = [this, last, next](const json::Tree&) {
        last ? finish() : send(next);
        return Status{};
    };
    // The match goes on whether or not the server wants the evidence.
    const auto on_refused = [this](const json::RpcError&) {
        finish();
        return true;
    };
    link_->request(last ? "desync_report" : "upload",
                   internal::with_piece(last ? in_world(world_) : Params{}, bytes_, offset),
                   on_taken, on_refused);
}

}  // namespace bitstep::peer
