#pragma once

#include <string>
#include <string_view>

#include "http/request.hpp"
#include "send_queue.hpp"

namespace bitstep::net {

struct Response {
    llhttp_status_t status = HTTP_STATUS_OK;
    std::string_view content_type;
    /// The body is one of these two.
    host::Message body;
    std::string_view static_body;
    std::string more_headers;

    Response& with(std::string_view name, std::string_view value);
};

/// A status with one line of plain text.
Response text_response(llhttp_status_t status, std::string_view line);

/// The response on the wire, where the answer to a HEAD request has no body.
Packet to_packet(const Response& response, const Request& request);

}  // namespace bitstep::net
