#include <ctime>

#include "loopback.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

constexpr const char* local_host = "Host: localhost:7351\r\n";

struct Reply {
    int status = 0;
    std::string head;
    std::string body;
};

Reply read_reply(Socket& socket) {
    constexpr std::string_view length_header = "Content-Length: ";
    Reply reply{.head = socket.read_through("\r\n\r\n")};
    REQUIRE(reply.head.starts_with("HTTP/1.1 "));
    reply.status = std::stoi(reply.head.substr(9));
    if (const std::size_t at = reply.head.find(length_header); at != std::string::npos) {
        reply.body = socket.read(std::stoul(reply.head.substr(at + length_header.size())));
    }
    return reply;
}

std::string get(const std::string& target, const std::string& headers = local_host) {
    return "GET " + target + " HTTP/1.1\r\n" + headers + "\r\n";
}

std::string post(const std::string& body, const std::string& headers = local_host) {
    return "POST /rpc?world=w HTTP/1.1\r\n" + headers +
           "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

Reply fetch(const Served& served, const std::string& request) {
    Socket socket{served.server.http_port()};
    socket.send(request);
    return read_reply(socket);
}

}  // namespace

TEST_CASE("requests on one connection are answered in order, however they are cut") {
    const Served served;
    Socket client{served.server.http_port()};
    const std::string requests =
        post(create_world()) + get("/healthz") +
        post(R"({"jsonrpc":"2.0","method":"world_step","params":{"world":"w"}})") +
        post(rpc("world_state", R"("world":"w")")) + post("");
    const std::size_t piece = GENERATE(1U, 10'000U);
    for (std::size_t at = 0; at < requests.size(); at += piece)
        client.send(requests.substr(at, piece));
    client.finish_sending();
    CHECK(is_result(read_reply(client).body));
    CHECK(read_reply(client).body == "ok\n");
    CHECK(read_reply(client).status == 204);
    CHECK(has(read_reply(client).body, R"("tick":1)"));
    CHECK(has(read_reply(client).body, "parse_error"));
    CHECK(client.read_to_end().empty());
}

TEST_CASE("a POST takes its token from Authorization, and cannot subscribe") {
    const Served served{[](auto& options) { options.settings.token = "secret"; }};
    const std::string owner = "Host: game.example\r\nauthorization: bearer secret \r\n";
    CHECK(has(fetch(served, post(rpc("ping"))).body, "unauthorized"));
    CHECK(has(fetch(served, post(rpc("ping"), "Host: a\r\nAuthorization: Bearer wrong\r\n")).body,
              "unauthorized"));
    CHECK(fetch(served, post(create_world(400))).status == 413);
    CHECK(is_result(fetch(served, post(create_world(400), owner)).body));
    CHECK(has(fetch(served, post(rpc("subscribe", R"("world":"w")"), owner)).body, "needs_stream"));
}

TEST_CASE("without a token the Host must be loopback") {
    const Served served;
    const auto status_for = [&](const std::string& host) {
        return fetch(served, get("/healthz", "Host: " + host + "\r\n")).status;
    };
    for (const char* host : {"localhost", "LocalHost:1", "127.0.0.1:7351", "[::1]", "[::1]:80"}) {
        CAPTURE(host);
        CHECK(status_for(host) == 200);
    }
    for (const char* host :
         {"game.example", "localhost.example", "127.0.0.1.example:80", "0.0.0.0", ""}) {
        CAPTURE(host);
        CHECK(status_for(host) == 403);
    }
}

TEST_CASE("a request needs exactly one valid Host, unless it is HTTP/1.0") {
    const Served served{[](auto& options) { options.settings.token = "a-token-of-the-owner"; }};
    for (const char* headers : {"", "Host: a\r\nHost: a\r\n", "Host:\r\nhost: a\r\n",
                                "Host: a b\r\n", "Host: a/b\r\n", "Host: user@a\r\n"}) {
        for (const char* target : {"/healthz", "http://a/healthz"}) {
            CAPTURE(headers, target);
            const Reply reply = fetch(served, get(target, headers));
            CHECK(reply.status == 400);
            CHECK(has(reply.body, "Host"));
        }
    }
    CHECK(fetch(served, "GET /healthz HTTP/1.0\r\n\r\n").status == 200);
    CHECK(fetch(served, "GET /healthz HTTP/1.0\r\nHost: a\r\nHost: a\r\n\r\n").status == 400);
}

TEST_CASE("the authority of an absolute-form target stands for the Host") {
    const Served served{
        [](auto& options) { options.files = {{"/index.html", "text/html", "<p>"}}; }};
    const std::string foreign_host = "Host: game.example\r\n";
    CHECK(fetch(served, get("http://localhost:1/healthz?a=/b", foreign_host)).body == "ok\n");
    CHECK(fetch(served, get("HTTPS://[::1]/healthz")).body == "ok\n");
    CHECK(fetch(served, get("http://localhost")).body == "<p>");
    CHECK(fetch(served, get("http://localhost?a=/b")).body == "<p>");
    CHECK(fetch(served, get("http://game.example/healthz")).status == 403);
    const auto status_from = [&](const std::string& origin) {
        const std::string headers = foreign_host + "Origin: " + origin + "\r\n";
        return fetch(served, get("http://localhost:1/healthz", headers)).status;
    };
    CHECK(status_from("http://localhost:1") == 200);
    CHECK(status_from("http://game.example") == 403);
    for (const char* target : {"http:///healthz", "http://:1/healthz", "ftp://localhost/healthz",
                               "http://user@localhost/healthz"}) {
        CAPTURE(target);
        CHECK(fetch(served, get(target)).status == 400);
    }
    std::string call = post(rpc("ping"));
    CHECK(is_result(fetch(served, call.insert(call.find('/'), "http://localhost")).body));
}

TEST_CASE("every answer has the date") {
    const Served served;
    const std::time_t before = std::time(nullptr);
    const Reply reply = fetch(served, GENERATE(get("/healthz"), get("/", ""), post(rpc("ping"))));
    const std::size_t at = reply.head.find("\r\nDate: ");
    REQUIRE(at != std::string::npos);
    std::tm date{};
    REQUIRE(strptime(&reply.head[at], "\r\nDate: %a, %d %b %Y %H:%M:%S GMT\r\n", &date) != nullptr);
    CHECK(timegm(&date) >= before);
    CHECK(timegm(&date) <= std::time(nullptr));
}

TEST_CASE("only the server's own pages and allowed ones may use it") {
    const Served served{
        [](auto& options) { options.allowed_origins = {"https://Game.example:443/"}; }};
    const auto from = [](const std::string& origin) {
        return local_host + ("Origin: " + origin + "\r\n");
    };
    for (const char* origin : {"null", "", "http://localhost:8000", "http://game.example",
                               "https://game.example.org", "http://localhost:73510"}) {
        CAPTURE(origin);
        const Reply reply = fetch(served, post(create_world(), from(origin)));
        CHECK(reply.status == 403);
        CHECK_FALSE(has(reply.head, "Access-Control"));
    }
    CHECK(served.server.statistics().requests == 0);
    CHECK(fetch(served, post(rpc("ping"), from("http://localhost:7351"))).status == 200);

    const std::string allowed = from("https://game.example");
    const std::string permission = "Access-Control-Allow-Origin: https://game.example\r\n";
    const Reply preflight = fetch(served, "OPTIONS /rpc HTTP/1.1\r\n" + allowed + "\r\n");
    CHECK(has(preflight.head, permission));
    CHECK(has(preflight.head, "Access-Control-Allow-Headers: Authorization"));
    CHECK(has(fetch(served, post(rpc("ping"), allowed)).head, permission));
}

TEST_CASE("files are served from the table alone, under a content policy") {
    const Served served{[](auto& options) {
        options.files = {{"/index.html", "text/html", "<p>"},
                         {"/a.wasm", "application/wasm", {"\0asm", 4}}};
    }};
    const Reply index = fetch(served, get("/?world=w"));
    CHECK(index.body == "<p>");
    CHECK(has(index.head, "default-src 'none'; script-src 'self' 'wasm-unsafe-eval';"));
    CHECK(fetch(served, get("/a.wasm")).body == std::string{"\0asm", 4});
    CHECK(fetch(served, get("/../index.html")).status == 404);
    CHECK(fetch(served, "DELETE / HTTP/1.1\r\nHost: localhost\r\n\r\n").status == 405);
    CHECK(fetch(served, get("/rpc")).status == 426);

    Socket client{served.server.http_port()};
    client.send("HEAD / HTTP/1.0\r\n\r\n");
    const std::string head = client.read_to_end();
    CHECK(has(head, "Content-Length: 3\r\n"));
    CHECK(head.ends_with("\r\n\r\n"));
}

TEST_CASE("an upgrade that is not taken up leaves the connection as it was") {
    const Served served;
    Socket client{served.server.http_port()};
    const std::string offer = local_host + std::string{"Connection: Upgrade\r\nUpgrade: h2c\r\n"};
    client.send(get("/healthz", offer) + post(rpc("ping"), offer) + get("/healthz"));
    CHECK(read_reply(client).status == 200);
    CHECK(is_result(read_reply(client).body));
    CHECK(read_reply(client).status == 200);
}

TEST_CASE("metrics count what happened, and name no world") {
    const Served served;
    fetch(served, post(create_world()));
    fetch(served, post(rpc("world_step", R"("world":"w","ticks":12)")));
    const std::string metrics = fetch(served, get("/metrics")).body;
    CHECK(has(metrics, "\nbitstep_worlds 1\n"));
    CHECK(has(metrics, "\nbitstep_ticks_total 12\n"));
    CHECK(has(metrics, "\nbitstep_tick_duration_seconds_bucket{le=\"+Inf\"} 12\n"));
    CHECK(has(metrics, "# TYPE bitstep_tick_lateness_seconds histogram\n"));
    CHECK_FALSE(has(metrics, "\"w\""));
}

TEST_CASE("a broken or oversized request closes that connection alone") {
    const Served served{[](auto& options) { options.settings.owner_message_bytes_max = 2000; }};
    Socket bystander{served.server.http_port()};
    const std::string start = "POST /rpc HTTP/1.1\r\nHost: localhost\r\n";
    const std::string chunked = start + "Transfer-Encoding: chunked\r\n";
    const std::vector<std::pair<std::string, int>> cases{
        {rpc("ping") + "\n", 400},
        {"\x16\x03\x01", 400},
        {start + "Content-Length: -1\r\n\r\n", 400},
        {chunked + "Content-Length: 2\r\n\r\n", 400},
        {chunked + "\r\nzz\r\n", 400},
        {chunked + "\r\nffff\r\n" + std::string(3000, ' '), 413},
        {start + "Content-Length: 2001\r\nExpect: 100-continue\r\n\r\n", 413},
        {post(std::string(1 << 20, ' ')), 413},
        {get("/" + std::string(20'000, 'a')), 431},
        {get("/", "X: " + std::string(20'000, 'a') + "\r\n"), 431},
    };
    for (const auto& [request, status] : cases) {
        INFO(request.substr(0, 80));
        Socket client{served.server.http_port()};
        client.send(request);
        CHECK(read_reply(client).status == status);
        CHECK(client.read_to_end().empty());
    }
    bystander.send(post(rpc("ping")));
    CHECK(is_result(read_reply(bystander).body));
}

TEST_CASE("a stalled request is closed") {
    const Served served{
        [](auto& options) { options.settings.hello_timeout = std::chrono::milliseconds{50}; }};
    Socket client{served.server.http_port()};
    client.send(GENERATE("", "GET /rpc HTTP/1.1\r\nUpgrade: webs",
                         "POST /rpc HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n{"));
    CHECK(client.read_to_end().empty());
    CHECK(eventually([&] { return served.server.statistics().connections == 0; }));
}

TEST_CASE("a client that sends requests and reads no answer is held back") {
    const Served served;
    std::string requests;
    while (requests.size() < 1 << 16) requests += get("/metrics");
    const Socket flooder{served.server.http_port()};
    CHECK(flooder.is_held_back(requests));
    CHECK(fetch(served, get("/healthz")).status == 200);
}

TEST_CASE("a POST past the connection limit is refused, and the health check is not") {
    const Served served{[](auto& options) { options.settings.connections_max = 1; }};
    Socket first{served.server.port()};
    REQUIRE(is_result(first.ask(rpc("ping"))));
    const Reply refusal = fetch(served, post(rpc("ping")));
    CHECK(refusal.status == 503);
    CHECK(has(refusal.body, "too_many_connections"));
    CHECK(fetch(served, get("/healthz")).status == 200);
}

TEST_CASE("a step by POST stops when its caller goes") {
    const Served served;
    fetch(served, post(create_world()));
    Socket{served.server.http_port()}.send(
        post(rpc("world_step", R"("world":"w","ticks":1000000000)")));
    REQUIRE(eventually([&] { return served.server.statistics().ticks > 0; }));
    CHECK(eventually([&] { return served.server.statistics().connections == 0; }));
}

}  // namespace bitstep::test
