#include "http/response.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>

namespace bitstep::net {
namespace {

// A page may load the server's own files, WebAssembly among them, and nothing else.
constexpr std::string_view safety_headers =
    "Content-Security-Policy: default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; "
    "style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "Cache-Control: no-store\r\n";

}  // namespace

HttpResponse& HttpResponse::with(std::string_view name, std::string_view value) {
    more_headers += fmt::format("{}: {}\r\n", name, value);
    return *this;
}

HttpResponse text_response(llhttp_status_t status, std::string_view line) {
    return {status, "text/plain; charset=utf-8",
            std::make_shared<const std::string>(fmt::format("{}\n", line))};
}

Packet to_packet(const HttpResponse& response, const HttpRequest& request) {
    Packet packet{fmt::format("HTTP/1.1 {} {}\r\nDate: {:%a, %d %b %Y %H:%M:%S} GMT\r\n{}",
                              static_cast<int>(response.status),
                              llhttp_status_name(response.status), fmt::gmtime(std::time(nullptr)),
                              response.more_headers)};
    if (!response.content_type.empty()) {
        const std::size_t length =
            response.body ? response.body->size() : response.static_body.size();
        packet.head += fmt::format("Content-Type: {}\r\nContent-Length: {}\r\n{}",
                                   response.content_type, length, safety_headers);
    }
    packet.head += "\r\n";
    if (request.method != HTTP_HEAD) {
        packet.body = response.body;
        packet.tail = response.static_body;
    }
    return packet;
}

}  // namespace bitstep::net
