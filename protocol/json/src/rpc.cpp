#include <nlohmann/json.hpp>

#include "bitstep/internal/json_reader.hpp"
#include "bitstep/internal/json_rpc.hpp"
#include "bitstep/internal/json_writer.hpp"
#include "wording.hpp"

namespace bitstep::json {
namespace {

constexpr std::string_view rpc_version = "2.0";

const Tree& no_params() {
    static const Tree empty = Tree::object();
    return empty;
}

Status read_id(const Tree& id, std::string& out) {
    if (!id.is_string() && !id.is_number() && !id.is_null()) {
        return expected("a string, a number or null", id);
    }
    out = dump(id);
    return {};
}

Status read_error(const Tree& tree, RpcError& error) {
    ObjectReader object{tree};
    object.required("code", error.code);
    object.required("message", error.message);
    if (const Tree* data = object.take("data"); data != nullptr && data->is_object()) {
        ObjectReader details{*data};
        details.optional("reason", error.reason);
        details.optional("place", error.place);
        object.note("data", details.status());
    }
    return object.status();
}

Writer begin_message(std::string& out) {
    return Writer{out}.begin_object().field("jsonrpc", rpc_version);
}

}  // namespace

RpcError parse_error(const Error& error) {
    return {rpc_code::parse_error, "parse_error", error.text()};
}

RpcError invalid_params(const Error& error) {
    return {rpc_code::invalid_params, "invalid_params", error.text(), error.place};
}

Result<Request, BadRequest> read_request(const Tree& message) {
    Request request{.params = &no_params()};
    ObjectReader object{message};
    if (const Tree* id = object.take("id")) object.note("id", read_id(*id, request.id));
    std::string version;
    object.required("jsonrpc", version);
    if (object.status() && version != rpc_version) {
        object.note("jsonrpc", expected(in_quotes(rpc_version), Tree(version)));
    }
    object.required("method", request.method);
    // Stock libraries send null or an empty list for no parameters.
    if (const Tree* params = object.take("params"); params != nullptr && !params->empty()) {
        if (!params->is_structured()) object.note("params", expected("an object", *params));
        request.params = params;
    }

    const Status status = object.status();
    if (status) return request;
    return BadRequest{request.id.empty() ? "null" : request.id,
                      {rpc_code::invalid_request, "invalid_request",
                       "not a JSON-RPC 2.0 request: " + status.error().text()}};
}

Result<ServerMessage> read_server_message(const Tree& message) {
    ServerMessage received;
    ObjectReader object{message};
    object.optional("id", received.id);
    object.optional("method", received.method);
    if (!received.method.empty()) {
        const Tree* params = object.take("params");
        received.body = params != nullptr ? params : &no_params();
    } else if (const Tree* error = object.take("error")) {
        object.note("error", read_error(*error, received.error.emplace()));
    } else {
        received.body = object.take_required("result");
    }
    if (const Status status = object.status(); !status) return status.error();
    return received;
}

void write_request(std::string& out, std::uint64_t id, std::string_view method,
                   std::string_view params) {
    Writer message = begin_message(out);
    message.field("id", id).field("method", method).key("params").raw(params).end_object();
}

void write_notification(std::string& out, std::string_view method, std::string_view params) {
    begin_message(out).field("method", method).key("params").raw(params).end_object();
}

void write_result(std::string& out, std::string_view id, std::string_view result) {
    begin_message(out).key("id").raw(id).key("result").raw(result).end_object();
}

void write_error(std::string& out, std::string_view id, const RpcError& error) {
    Writer message = begin_message(out);
    message.key("id").raw(id).key("error").begin_object();
    message.field("code", error.code).field("message", error.message);
    message.key("data").begin_object().field("reason", error.reason);
    if (!error.place.empty()) message.field("place", error.place);
    message.end_object().end_object().end_object();
}

}  // namespace bitstep::json
