#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "answer.hpp"
#include "bitstep/host/connection.hpp"
#include "bitstep/internal/json_reader.hpp"
#include "session/access.hpp"
#include "session/exchange.hpp"
#include "store/archive.hpp"

namespace bitstep::host {

struct Context;
class Room;

/// What one request of a connection leaves for a later one.
struct Scratch {
    Grant grant;
    Bytes upload;
    /// The file that was last read at some tick, which is likely to be read at the next.
    std::unique_ptr<Archive> archive;

    struct Download {
        /// The world or the path that it is a snapshot of.
        std::string source;
        Tick tick = 0;
        std::uint64_t hash = 0;
        Bytes bytes;
    };
    std::optional<Download> download;

    struct Desync {
        std::string world_id;
        Tick tick = 0;
    };
    /// A wrong hash that the client has not yet sent its state for.
    std::optional<Desync> desync;
};

/// One connection, and the order of its requests.
///
/// A session runs one request at a time. That request has the session's turn: it may move from
/// thread to thread, alone uses `params` and `scratch`, and ends with `finish`, which starts the
/// next. So requests take effect in the order sent, wherever they run.
class Session final : public Receiver, public std::enable_shared_from_this<Session> {
public:
    Session(Context& context, std::shared_ptr<Connection> connection, const ConnectionInfo& info);
    /// `token` came with the connection, or is empty.
    void open(std::string_view token);

    [[nodiscard]] std::size_t message_bytes_max() const override;
    void receive(std::string_view message) override;
    void receive_oversized() override;
    void end_of_input() override;
    void disconnected() override;

    // For the request that has the turn.

    [[nodiscard]] json::ObjectReader& params() { return exchange_.params(); }
    [[nodiscard]] const Exchange& exchange() const { return exchange_; }
    [[nodiscard]] Scratch& scratch() { return scratch_; }
    Outcome<void> authenticate(std::string_view token);
    /// Answers, and gives up the turn.
    void finish(const Answer& answer);
    /// Finds out, by writing to it, whether a client that is not being read has gone.
    void probe();

    // From any thread.

    [[nodiscard]] Context& context() const { return context_; }
    [[nodiscard]] const std::string& address() const { return address_; }
    [[nodiscard]] bool is_one_shot() const { return one_shot_; }
    [[nodiscard]] bool is_gone() const { return gone_; }
    /// How many requests have been finished.
    [[nodiscard]] std::uint64_t finished_count() const { return finished_count_; }

    /// Queues a report, or cuts the client off if it is too far behind.
    void stream(const Message& report);
    void flush() { connection_->flush(); }
    void notify(std::string_view method, std::string_view params);
    /// Whether so much is unsent that whatever can wait should.
    [[nodiscard]] bool is_congested() const;
    /// Runs `task` on any thread once all is sent, or the client has gone.
    void when_drained(Task task);

    /// For work that no request waits for. It takes at most one worker at a time.
    void post_to_worker(Task task) { work_executor_->post(std::move(task)); }

    /// Has the room told when this connection goes.
    void attach(const std::shared_ptr<Room>& room);
    /// Tells the client why, and closes the connection.
    void close(const Refusal& cause);

private:
    /// A message, or nothing in place of one that was too long.
    using Incoming = std::optional<std::string>;

    void enqueue(Incoming message);
    void schedule_turn();
    void take_turn();
    [[nodiscard]] Incoming pop_backlog();
    void begin(std::string_view message);
    void run_request();
    void pass_turn();
    /// The earliest time at which the next request may start, if that is not yet.
    [[nodiscard]] std::optional<Instant> throttled_until() const;
    void count_request();

    void send(Message message);
    void send_answer(std::string text);
    /// The unsent bytes, less those of the last answer. No other can be large, since requests wait
    /// while the connection is congested.
    [[nodiscard]] std::size_t unsent_stream_bytes() const;
    void await_hello();
    /// Whether this call was the one that did it.
    bool let_go();

    Context& context_;
    const std::shared_ptr<Connection> connection_;
    const std::string address_;
    const bool one_shot_;
    const std::unique_ptr<Executor> executor_;
    const std::unique_ptr<Executor> work_executor_;
    std::uint64_t number_ = 0;
    std::atomic<Role> role_;
    std::atomic<bool> gone_{false};
    std::atomic<std::uint64_t> finished_count_{0};
    std::atomic<std::size_t> answer_bytes_{0};
    std::atomic<std::size_t> bytes_after_answer_{0};

    // Used on `executor_`.
    std::unique_ptr<Alarm> hello_alarm_;
    std::unique_ptr<Alarm> throttle_alarm_;

    // Used by whoever has the turn.
    Exchange exchange_;
    Scratch scratch_;
    /// When a guest's requests so far would have been made at the highest steady rate.
    Instant paid_until_{};
    std::optional<Instant> next_probe_;

    std::mutex mutex_;
    std::deque<Incoming> backlog_;
    std::size_t backlog_bytes_ = 0;
    std::vector<std::weak_ptr<Room>> rooms_;
    bool turn_is_taken_ = false;
    bool reading_ = true;
    bool input_ended_ = false;
};

/// A request under way, which keeps its session alive.
using Call = std::shared_ptr<Session>;

}  // namespace bitstep::host
