#include "http/routes.hpp"

#include <algorithm>

#include "http/metrics.hpp"
#include "http/websocket.hpp"

namespace bitstep::net {
namespace {

constexpr std::string_view rpc_path = "/rpc";

HttpResponse wrong_method(std::string_view allowed) {
    return text_response(HTTP_STATUS_METHOD_NOT_ALLOWED, "this path does not take that method")
        .with("Allow", allowed);
}

HttpResponse route_rpc(const HttpRequest& request) {
    if (request.method == HTTP_GET) return answer_handshake(request);
    if (request.method != HTTP_OPTIONS) return wrong_method("GET, POST, OPTIONS");
    // A browser asks this before a page of an allowed origin may POST.
    return HttpResponse{HTTP_STATUS_NO_CONTENT}
        .with("Access-Control-Allow-Methods", "POST")
        .with("Access-Control-Allow-Headers", "Authorization, Content-Type")
        .with("Access-Control-Max-Age", "600");
}

HttpResponse readiness(const host::Statistics& statistics) {
    const std::uint64_t stopped = statistics.count(host::WorldStatus::stopped);
    if (stopped == 0) return text_response(HTTP_STATUS_OK, "ok");
    return text_response(
        HTTP_STATUS_SERVICE_UNAVAILABLE,
        "worlds stopped by a failing disk or a shortage: " + std::to_string(stopped));
}

HttpResponse page(std::string_view path, const Site& site) {
    if (path == "/healthz") return text_response(HTTP_STATUS_OK, "ok");
    if (path == "/readyz") return readiness(site.host.statistics());
    if (path == "/metrics") {
        return {HTTP_STATUS_OK, "text/plain; version=0.0.4; charset=utf-8",
                std::make_shared<const std::string>(to_prometheus(site.host.statistics()))};
    }
    const std::vector<StaticFile>& files = site.options.files;
    const auto file =
        std::ranges::find(files, path == "/" ? "/index.html" : path, &StaticFile::path);
    if (file != files.end())
        return {.content_type = file->content_type, .static_body = file->bytes};
    return text_response(HTTP_STATUS_NOT_FOUND, "no such path");
}

}  // namespace

bool is_call(const HttpRequest& request) {
    return request.method == HTTP_POST && request.path() == rpc_path;
}

HttpResponse route(const HttpRequest& request, const Site& site) {
    if (request.path() == rpc_path) return route_rpc(request);
    HttpResponse found = page(request.path(), site);
    const bool reads = request.method == HTTP_GET || request.method == HTTP_HEAD;
    return reads || found.status == HTTP_STATUS_NOT_FOUND ? found : wrong_method("GET, HEAD");
}

}  // namespace bitstep::net
