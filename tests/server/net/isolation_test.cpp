// A crashing game and a crowd of idle sockets, on a real server.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <deque>
#include <filesystem>

#include "bitstep/games.hpp"
#include "bitstep/net/process.hpp"
#include "loopback.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

class Crasher final : public Game {
public:
    explicit Crasher(int signal) : Game("crasher", 1), signal_(signal) {}
    void tick_mode(World& /*world*/) const override { std::raise(signal_); }

private:
    int signal_;
};

[[noreturn]] void serve_until_crash(const TempFolder& data, const Games& games, int signal) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(signal, SIG_DFL);
    net::record_crashes(data.path());
    const auto server = net::Server::start(options_in(data), games);
    Socket owner{server->port()};
    owner.ask(create_world());
    owner.ask(rpc("world_create", R"("world":"bad","scene":{"game":"crasher"})"));
    sleep(60);
    std::_Exit(0);
}

}  // namespace

TEST_CASE("a world whose hook crashes the server is set aside by the next start") {
    const int signal = GENERATE(SIGSEGV, SIGABRT);
    const Crasher crasher{signal};
    const Games games{&sandbox_game(), &crasher};
    const TempFolder data;
    const pid_t child = fork();
    if (child == 0) serve_until_crash(data, games, signal);
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    REQUIRE(status != 0);

    const auto server = net::Server::start(options_in(data), games);
    REQUIRE(server);
    Socket owner{server->port()};
    CHECK(is_result(owner.ask(rpc("world_step", R"("world":"w")"))));
    CHECK(has(owner.ask(rpc("world_info", R"("world":"bad")")), "unknown_world"));
    CHECK_FALSE(std::filesystem::is_empty(std::filesystem::path{data.path()} / "set-aside"));
}

TEST_CASE("an HTTP connection that never signs in is closed after a few requests") {
    const Served served{[](auto& options) { options.settings.token = "secret"; }};
    Socket client{served.server.http_port()};
    for (int count = 0; count < 20; ++count)
        client.send("GET /readyz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    std::size_t answers = 0;
    while (!client.read_through("ok\n").empty()) ++answers;
    CHECK(answers == host::stranger_requests_max);
}

TEST_CASE("idle sockets make room for a health check, and a signed-in client stays") {
    const Served served{[](auto& options) {
        options.settings.token = "secret";
        options.settings.connections_max = 4;
        options.settings.hello_timeout = std::chrono::hours{1};
    }};
    Socket owner{served.server.port()};
    REQUIRE(is_result(owner.ask(rpc("hello", R"("token":"secret")"))));
    std::deque<Socket> idle;
    for (int count = 0; count < 100; ++count) {
        idle.emplace_back(served.server.http_port());
        idle.emplace_back(served.server.port());
    }
    Socket health{served.server.http_port()};
    health.send("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n");
    CHECK(has(health.line(), " 200 "));
    CHECK(idle.front().read_to_end().empty());
    Socket second{served.server.port()};
    CHECK(is_result(second.ask(rpc("hello", R"("token":"secret")"))));
    CHECK(is_result(owner.ask(rpc("ping"))));
}

}  // namespace bitstep::test
