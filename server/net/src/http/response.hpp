#pragma once

#include <string>
#include <string_view>

#include "http/request.hpp"
#include "send_queue.hpp"

namespace bitstep::net {

struct HttpResponse {
    llhttp_status_t status = HTTP_STATUS_OK;
    std::string_view content_type;
    /// The body is one of these two.
    host::Message body;
    std::string_view static_body;
    std::string more_headers;

    HttpResponse& with(std::string_view name, std::string_view value);
};

/// A status with one line of plain text.
HttpResponse text_response(llhttp_status_t status, std::string_view line);

/// The response on the wire, where the answer to a HEAD request has no body.
Packet to_packet(const HttpResponse& response, const HttpRequest& request);

}  // namespace bitstep::net
