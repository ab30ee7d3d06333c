#include "http/http.hpp"

#include <algorithm>
#include <utility>

#include "http/access.hpp"
#include "http/post_connection.hpp"
#include "http/routes.hpp"
#include "http/websocket.hpp"

namespace bitstep::net {
namespace {

// Each such part of a body earns the client a new time-out.
constexpr std::size_t body_bytes_per_timeout = std::size_t{64} * 1024;
// A caller that has stopped sending may be waiting for its answer, or may have gone.
constexpr std::chrono::seconds half_closed_timeout{5};

// Takes one request at a time: the next is not parsed until this one's answer has been written.
//
// The stream owns this until it disconnects and runs no posted task after that, and a connection
// is only handed on between requests. So tasks may point to it.
class HttpProtocol final : public Protocol {
public:
    HttpProtocol(std::shared_ptr<Stream> stream, const Site& site)
        : stream_(std::move(stream)), site_(site) {}

    void on_start() override { restart_timeout(); }

    void on_bytes(std::string_view bytes) override {
        unparsed_ += bytes;
        parse();
    }

    void on_end_of_input() override {
        input_ended_ = true;
        if (phase_ == Phase::reading) stream_->close_with({});
        if (phase_ == Phase::calling) stream_->set_timeout(half_closed_timeout);
    }

    void on_disconnected() override { end_call(); }

private:
    enum class Phase : std::uint8_t { reading, calling, answering, upgraded };
    using Event = RequestParser::Event;

    HttpRequest& request() { return parser_.request(); }
    void restart_timeout() { stream_->set_timeout(site_.options.settings.hello_timeout); }

    void parse() {
        std::string_view input = unparsed_;
        const std::size_t earned = request().body.size() / body_bytes_per_timeout;
        Event event = Event::head;
        while (phase_ == Phase::reading && event != Event::needs_more) {
            event = parser_.parse(input);
            handle(event);
        }
        unparsed_.erase(0, unparsed_.size() - input.size());
        // Reading on during a call is how a caller that has gone is noticed.
        stream_->set_reading(phase_ == Phase::upgraded || unparsed_.size() <= head_bytes_max);
        if (phase_ == Phase::upgraded) return become_websocket();
        if (phase_ != Phase::reading) return;
        if (request().body.size() / body_bytes_per_timeout > earned) restart_timeout();
        if (input_ended_) stream_->close_with({});
    }

    void handle(Event event) {
        if (event == Event::malformed) {
            refuse(HTTP_STATUS_BAD_REQUEST, "not HTTP/1.1: " + std::string{parser_.fault()});
        } else if (event == Event::head_too_large) {
            refuse(HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE,
                   "the head is longer than " + std::to_string(head_bytes_max) + " bytes");
        } else if (event == Event::head) {
            on_head();
        } else if (body_fits() && event == Event::end) {
            on_request();
        }
    }

    void on_head() {
        if (const Status allowed = check_access(request(), site_.options); !allowed) {
            return refuse(HTTP_STATUS_FORBIDDEN, allowed.error().message);
        }
        allowed_origin_ = request().header("origin");
        if (is_call(request())) {
            begin_call();
            if (call_->is_closed()) return on_call_closed();
        }
        if (body_fits() && lower_case(request().header("expect")) == "100-continue") {
            stream_->write({.tail = "HTTP/1.1 100 Continue\r\n\r\n"});
            stream_->flush();
        }
    }

    // Refuses the request if it does not.
    bool body_fits() {
        const std::size_t limit = call_ ? receiver_->message_bytes_max() : head_bytes_max;
        if (std::max<std::uint64_t>(request().content_length, request().body.size()) <= limit) {
            return true;
        }
        refuse(HTTP_STATUS_PAYLOAD_TOO_LARGE,
               "the body is longer than " + std::to_string(limit) + " bytes");
        return false;
    }

    void on_request() {
        if (call_) {
            phase_ = Phase::calling;
            stream_->set_timeout(input_ended_ ? std::optional<host::Duration>{half_closed_timeout}
                                              : std::nullopt);
            receiver_->receive(std::exchange(request().body, {}));
            return receiver_->end_of_input();
        }
        HttpResponse response = route(request(), site_);
        if (response.status != HTTP_STATUS_SWITCHING_PROTOCOLS) return answer(std::move(response));
        phase_ = Phase::upgraded;
        stream_->write(to_packet(response, request()));
        stream_->flush();
    }

    void begin_call() {
        call_ = std::make_shared<PostConnection>(stream_, [this] { on_call_closed(); });
        receiver_ = site_.host.connect(
            call_,
            {.address = stream_->address(), .one_shot = true, .token = bearer_token(request())});
    }

    void on_call_closed() {
        if (!call_) return;
        HttpResponse response{HTTP_STATUS_OK, "application/json", call_->answer()};
        if (!response.body) response = {HTTP_STATUS_NO_CONTENT};
        if (phase_ != Phase::calling) {
            // The host has turned the connection away, and the body is still unread.
            response.status = HTTP_STATUS_SERVICE_UNAVAILABLE;
            request().keeps_alive = false;
        }
        answer(std::move(response));
    }

    void end_call() {
        call_ = nullptr;
        if (receiver_) std::exchange(receiver_, nullptr)->disconnected();
    }

    void refuse(llhttp_status_t status, std::string_view cause) {
        request().keeps_alive = false;
        answer(text_response(status, cause));
    }

    void answer(HttpResponse response) {
        phase_ = Phase::answering;
        const bool is_stranger =
            !site_.options.settings.token.empty() && !(call_ && call_->has_signed_in());
        if (is_stranger && ++stranger_requests_ >= host::stranger_requests_max)
            request().keeps_alive = false;
        // The socket no longer counts toward any limit of the host.
        stream_->set_signed_in(false);
        end_call();
        const HttpRequest answered = std::exchange(request(), {});
        if (!allowed_origin_.empty()) {
            response.with("Access-Control-Allow-Origin", std::exchange(allowed_origin_, {}));
        }
        response.with("Connection", answered.keeps_alive ? "keep-alive" : "close");
        if (!answered.keeps_alive) return stream_->close_with(to_packet(response, answered));
        restart_timeout();
        stream_->write(to_packet(response, answered));
        stream_->when_drained([this, stream = stream_] { stream->post([this] { read_next(); }); });
    }

    void read_next() {
        phase_ = Phase::reading;
        parse();
    }

    // Handing the stream on may destroy this object.
    void become_websocket() {
        const std::string first_frames = std::move(unparsed_);
        const bool input_ended = input_ended_;
        const auto websocket =
            make_websocket_protocol(stream_, site_.host, bearer_token(request()));
        stream_->set_timeout(std::nullopt);
        stream_->hand_to(websocket);
        websocket->on_bytes(first_frames);
        if (input_ended) websocket->on_end_of_input();
    }

    std::shared_ptr<Stream> stream_;
    Site site_;
    RequestParser parser_;
    std::string unparsed_;
    Phase phase_ = Phase::reading;
    bool input_ended_ = false;
    std::size_t stranger_requests_ = 0;
    std::string allowed_origin_;
    std::shared_ptr<PostConnection> call_;
    std::shared_ptr<host::Receiver> receiver_;
};

}  // namespace

std::shared_ptr<Protocol> make_http_protocol(std::shared_ptr<Stream> stream, const Site& site) {
    return std::make_shared<HttpProtocol>(std::move(stream), site);
}

}  // namespace bitstep::net
