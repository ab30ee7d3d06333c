// Snapshots to and from the server, one piece at a time so that inputs and frames get through.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "bitstep/state/snapshot.hpp"
#include "link.hpp"

namespace bitstep::peer {

/// Fetches the world as it is now.
class SnapshotDownload {
public:
    using OnDone = std::function<void(const Bytes&)>;

    SnapshotDownload(Link& link, std::string world) : link_(&link), world_(std::move(world)) {}

    void start(OnDone on_done);

private:
    void ask();
    Status take(const json::Tree& chunk);

    Link* link_;
    std::string world_;
    OnDone on_done_;
    std::optional<Tick> tick_;
    Bytes bytes_;
};

/// Hands the server the state that had a wrong hash, from which it writes a bundle.
class DesyncUpload {
public:
    DesyncUpload(Link& link, std::string world) : link_(&link), world_(std::move(world)) {}

    /// Does nothing while an earlier state is on its way, since the first says most.
    void start(const World& wrong);
    /// Starts again on a new connection, if there is anything to send.
    void resume();

private:
    void send(std::size_t offset);
    void finish() { bytes_ = Bytes{}; }

    Link* link_;
    std::string world_;
    Tick tick_ = 0;
    std::uint64_t hash_ = 0;
    Bytes bytes_;
};

}  // namespace bitstep::peer
