#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "bitstep/peer.hpp"
#include "link.hpp"
#include "seating.hpp"
#include "timeline.hpp"
#include "transfers.hpp"

namespace bitstep {

/// Keeps the stream of frames unbroken and the timeline on it.
///
/// The stream does not depend on the world: frames are received, and inputs sent, also while a
/// snapshot is on its way. That is why a peer that resynchronises holds up nobody.
class Peer::Session {
public:
    Session(Games known, PeerConfig config, PeerListener& listener);

    void connected(PeerTime now);
    void disconnected(PeerTime now, std::string_view cause);
    void receive(std::string_view message, PeerTime now);
    PeerOutput update(PeerTime now);

    Status set_input(const Input& input);
    void set_bot(bool enabled) { bot_ = enabled; }
    void set_token(std::string token);
    void leave();

    [[nodiscard]] PeerStatus status() const;
    [[nodiscard]] const peer::Timeline& timeline() const { return timeline_; }

private:
    struct Confirmed {
        Frame frame;
        std::uint64_t hash = 0;
    };

    // session_stream.cpp: from messages to the backlog.
    Status take_info(const json::Tree& info);
    Status take_subscription(const json::Tree& result);
    Status take_notification(std::string_view method, const json::Tree& params);
    Status take_report(const json::Tree& report);
    void take_error(const json::RpcError& error);
    void await_ticket(const json::RpcError& error);
    void skip_to(Tick tick);

    // session.cpp: from the backlog to the worlds, and from the player to the server.
    void fetch_snapshot_if_due();
    void take_snapshot(const Bytes& snapshot);
    void step_backlog();
    void resynchronise();
    void play();
    void ask_bot();
    void predict();
    void reconnect(std::string problem);
    void end(SyncState state, ActionLoss loss);
    void fail(std::string reason, std::string problem);
    [[nodiscard]] SyncState state() const;
    [[nodiscard]] PeerTime wake_at() const;

    Games known_;
    PeerConfig config_;
    PeerListener* listener_;
    peer::Link link_;
    peer::Seating seating_;
    peer::Timeline timeline_;
    peer::SnapshotDownload download_;
    peer::DesyncUpload upload_;

    /// Both are known from the first answer on.
    const Game* game_ = nullptr;
    std::uint32_t tick_rate_ = 1;
    /// The last tick of the stream, and the server's when this connection asked.
    Tick received_ = 0;
    Tick server_tick_ = 0;
    /// Frames that the confirmed world has yet to take.
    std::deque<Confirmed> backlog_;
    bool subscribed_ = false;
    bool stream_closed_ = false;

    /// Why the confirmed world cannot take the backlog: `loading` or `resyncing`.
    std::optional<SyncState> needs_snapshot_ = SyncState::loading;
    bool downloading_ = false;
    PeerTime download_at_ = PeerTime::min();

    bool bot_ = false;
    std::optional<Tick> bot_saw_;
    std::optional<SyncState> ended_;
    std::string problem_;
    std::string reason_;
    /// The token has been replaced since the last `hello`.
    bool token_is_untried_ = false;
    /// Why the server is about to close this connection, if it has said.
    std::optional<std::string> farewell_;
    std::uint64_t connections_ = 0;
    std::uint64_t desyncs_ = 0;
};

}  // namespace bitstep
