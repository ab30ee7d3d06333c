#include "lines.hpp"

#include <string>
#include <utility>

namespace bitstep::net {
namespace {

Packet as_line(host::Message message) {
    return {.body = std::move(message), .tail = "\n"};
}

// No JSON starts with a capital. The start alone must tell, as a line may be too long to keep.
bool starts_http_request(std::string_view line) {
    const std::size_t method_end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (method_end == 0 || method_end == std::string_view::npos) return false;
    const std::string_view rest = line.substr(method_end);
    return rest.starts_with(" /") || rest.find(" HTTP/") != std::string_view::npos;
}

class LineProtocol final : public Protocol {
public:
    LineProtocol(std::shared_ptr<Stream> stream, host::Host& host)
        : stream_(std::move(stream)), host_(host) {}

    void on_start() override {
        stream_->set_framing(as_line);
        receiver_ = host_.connect(stream_, {.address = stream_->address()});
    }

    void on_bytes(std::string_view bytes) override {
        while (!bytes.empty() && mode_ != Mode::refused) {
            const std::size_t end = bytes.find('\n');
            const bool ends_line = end != std::string_view::npos;
            const bool was_skipping = mode_ == Mode::skipping;
            if (mode_ == Mode::keeping) take(bytes.substr(0, end), ends_line);
            if (!ends_line) {
                // The rest of a line that is too long still counts toward the rate limit.
                if (was_skipping) receiver_->receive({});
                return;
            }
            if (mode_ == Mode::skipping) mode_ = Mode::keeping;
            bytes.remove_prefix(end + 1);
        }
    }

    void on_end_of_input() override {
        on_bytes("\n");
        receiver_->end_of_input();
    }

    void on_disconnected() override { std::exchange(receiver_, nullptr)->disconnected(); }

private:
    enum class Mode : std::uint8_t { keeping, skipping, refused };

    void take(std::string_view piece, bool ends_line) {
        if (ends_line && partial_.empty()) return deliver(piece);
        partial_ += piece;
        if (ends_line || is_oversized(partial_)) deliver(std::exchange(partial_, {}));
    }

    void deliver(std::string_view line) {
        if (starts_http_request(line)) {
            // A web page could otherwise put requests in the body of a POST.
            mode_ = Mode::refused;
            stream_->close();
        } else if (is_oversized(line)) {
            mode_ = Mode::skipping;
            receiver_->receive_oversized();
        } else {
            receiver_->receive(line);
        }
    }

    [[nodiscard]] bool is_oversized(std::string_view line) const {
        if (line.ends_with('\r')) line.remove_suffix(1);
        return line.size() > receiver_->message_bytes_max();
    }

    std::shared_ptr<Stream> stream_;
    host::Host& host_;
    std::shared_ptr<host::Receiver> receiver_;
    std::string partial_;
    Mode mode_ = Mode::keeping;
};

}  // namespace

std::shared_ptr<Protocol> make_line_protocol(std::shared_ptr<Stream> stream, host::Host& host) {
    return std::make_shared<LineProtocol>(std::move(stream), host);
}

}  // namespace bitstep::net
