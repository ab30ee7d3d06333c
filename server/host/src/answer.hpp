// The answer to a request: a result as JSON text, or a refusal.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <new>
#include <string>
#include <type_traits>
#include <utility>

#include "bitstep/internal/json_rpc.hpp"
#include "bitstep/internal/json_writer.hpp"

namespace bitstep::host {

using json::ObjectBuilder;
using Refusal = json::RpcError;
template <class T>
using RpcResult = Result<T, Refusal>;
using RpcAnswer = RpcResult<std::string>;

/// `reason` is one of the words that docs/reference/protocol.md lists.
template <class... Args>
Refusal refusal(const char* reason, fmt::format_string<Args...> message, Args&&... args) {
    return {.reason = reason, .message = fmt::format(message, std::forward<Args>(args)...)};
}

inline Refusal bad_parameter(std::string_view key, std::string message) {
    return json::invalid_params({std::move(message), json::pointer_to(key)});
}

inline Refusal shutdown_refusal() {
    return refusal("shutdown", "the server is shutting down");
}

inline Refusal disk_refusal(const Error& error) {
    return refusal("disk_error", "{}", error.text());
}

/// What `work` returns, or a refusal if memory runs out in it.
template <class Work, class Done = std::invoke_result_t<Work>>
std::conditional_t<std::is_void_v<Done>, RpcResult<void>, Done> within_memory(const Work& work) {
    try {
        if constexpr (std::is_void_v<Done>) {
            work();
            return {};
        } else {
            return work();
        }
    } catch (const std::bad_alloc&) {
        return refusal("limit", "the server is out of memory");
    }
}

/// The same for work that returns a `Status`.
template <class Work>
Status status_within_memory(const Work& work) {
    Status status;
    const RpcResult<void> ran = within_memory([&] { status = work(); });
    return ran ? status : Error{ran.error().message};
}

}  // namespace bitstep::host
