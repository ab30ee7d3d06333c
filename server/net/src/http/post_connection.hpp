#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

#include "stream.hpp"

namespace bitstep::net {

/// One POST as the host sees it: a connection that takes one answer at most.
class PostConnection final : public host::Connection {
public:
    /// `on_closed` is posted to the stream when the host is done.
    PostConnection(std::shared_ptr<Stream> stream, host::Task on_closed)
        : stream_(std::move(stream)), on_closed_(std::move(on_closed)) {}

    [[nodiscard]] bool is_closed() const {
        const std::lock_guard lock{mutex_};
        return !on_closed_;
    }
    /// Null after a notification.
    [[nodiscard]] host::Message answer() const {
        const std::lock_guard lock{mutex_};
        return answer_;
    }

    void send(host::Message message) override {
        const std::lock_guard lock{mutex_};
        if (on_closed_) answer_ = std::move(message);
    }
    void close() override {
        const std::lock_guard lock{mutex_};
        if (on_closed_) stream_->post(std::exchange(on_closed_, nullptr));
    }

    void set_signed_in(bool is_signed_in) override {
        has_signed_in_ = is_signed_in;
        stream_->set_signed_in(is_signed_in);
    }
    [[nodiscard]] bool has_signed_in() const { return has_signed_in_; }

    // The next request waits until this one's answer is written, so nothing here can pile up.
    void flush() override {}
    [[nodiscard]] std::size_t unsent_bytes() const override { return 0; }
    void when_drained(host::Task task) override { stream_->when_drained(std::move(task)); }
    void set_reading(bool /*reading*/) override {}

private:
    std::shared_ptr<Stream> stream_;
    std::atomic<bool> has_signed_in_ = false;
    mutable std::mutex mutex_;
    host::Task on_closed_;
    host::Message answer_;
};

}  // namespace bitstep::net
