// The JSON-RPC 2.0 envelope, for both ends of a connection.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "bitstep/internal/json_tree.hpp"

namespace bitstep::json {

/// The version of the methods in docs/reference/protocol.md, as `hello` gives it.
inline constexpr std::uint32_t protocol_version = 1;

namespace rpc_code {
inline constexpr std::int32_t parse_error = -32700;
inline constexpr std::int32_t invalid_request = -32600;
inline constexpr std::int32_t method_not_found = -32601;
inline constexpr std::int32_t invalid_params = -32602;
/// For whatever the standard codes do not fit.
inline constexpr std::int32_t refused = -32000;
}  // namespace rpc_code

struct RpcError {
    std::int32_t code = rpc_code::refused;
    /// A stable word for programs, sent as `data.reason`.
    std::string reason;
    std::string message;
    /// A JSON pointer into the parameters, sent as `data.place` unless it is empty.
    std::string place;
};

/// With the reasons `parse_error` and `invalid_params`. The message starts with the place.
[[nodiscard]] RpcError parse_error(const Error& error);
[[nodiscard]] RpcError invalid_params(const Error& error);

struct Request {
    /// As JSON text. Empty in a notification.
    std::string id;
    std::string method;
    /// Points into the message, or at an empty object if it had none. Never null.
    const Tree* params = nullptr;
};

/// A message that is no request, and the id to answer it with, which may be `null`.
struct BadRequest {
    std::string id;
    RpcError error;
};

/// Reads one request or notification. `items` takes a batch apart first.
Result<Request, BadRequest> read_request(const Tree& message);

/// What a server sent: a result, an error or a notification.
struct ServerMessage {
    /// Nothing in a notification, and in an error that answers no known request.
    std::optional<std::uint64_t> id;
    /// Empty unless it is a notification.
    std::string method;
    /// Points at the result or at a notification's parameters. Null in an error.
    const Tree* body = nullptr;
    std::optional<RpcError> error;
};

Result<ServerMessage> read_server_message(const Tree& message);

// Each appends one message with no line end. A textual `id`, `result` and `params` are JSON.

void write_request(std::string& out, std::uint64_t id, std::string_view method,
                   std::string_view params);
void write_notification(std::string& out, std::string_view method, std::string_view params);
void write_result(std::string& out, std::string_view id, std::string_view result);
void write_error(std::string& out, std::string_view id, const RpcError& error);

}  // namespace bitstep::json
