// Downloads and uploads, in chunks so that inputs and frames can pass between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "bitstep/modules.hpp"
#include "bitstep/state/snapshot.hpp"
#include "server_connection.hpp"

namespace bitstep::peer {

/// Downloads a snapshot of the world's latest tick.
class SnapshotDownload {
public:
    using OnDone = std::function<void(const Bytes&)>;

    SnapshotDownload(ServerConnection& connection, std::string world)
        : connection_(&connection), world_(std::move(world)) {}

    /// If the world has a module, the snapshot holds only its digest.
    void start(bool has_module, OnDone on_done);

private:
    void request_chunk();
    Status on_chunk(const json::Tree& chunk);

    ServerConnection* connection_;
    std::string world_;
    OnDone on_done_;
    bool has_module_ = false;
    std::optional<Tick> tick_;
    Bytes bytes_;
};

/// Downloads a WebAssembly game. The caller checks the digest.
class ModuleDownload {
public:
    using OnDone = std::function<void(const Bytes&)>;

    explicit ModuleDownload(ServerConnection& connection) : connection_(&connection) {}

    /// Continues from where a broken connection left the same module.
    void start(const ModuleDigest& digest, OnDone on_done);

private:
    void request_chunk();
    Status on_chunk(const json::Tree& chunk);

    ServerConnection* connection_;
    OnDone on_done_;
    ModuleDigest digest_;
    Bytes bytes_;
};

/// Uploads the state that had a wrong hash. The server writes a desync bundle from it.
class DesyncUpload {
public:
    DesyncUpload(ServerConnection& connection, std::string world)
        : connection_(&connection), world_(std::move(world)) {}

    /// Does nothing during an earlier upload, since the first desync is the most useful one.
    void start(const World& wrong);
    /// Restarts an unfinished upload. Call it when a connection has signed in.
    void resume();

private:
    void send(std::size_t offset);
    void finish() { bytes_ = Bytes{}; }

    ServerConnection* connection_;
    std::string world_;
    Tick tick_ = 0;
    std::uint64_t hash_ = 0;
    std::uint32_t attempts_ = 0;
    Bytes bytes_;
};

}  // namespace bitstep::peer
