// Greedy guests and overloaded worlds beside a well-behaved room, on simulated threads.
#include <array>
#include <list>
#include <string>

#include "audit.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

/// Each tick takes `cost` milliseconds of its thread.
class CostlyGame final : public Game {
public:
    explicit CostlyGame(FakeRuntime& runtime) : Game("costly", 1), runtime_(&runtime) {}

    void tick_mode(World& world) const override {
        if (world.get(cost_) > 0) runtime_->spend(Millis{world.get(cost_)});
    }

private:
    FakeRuntime* runtime_;
    WorldVar<std::int64_t> cost_ = world_var<std::int64_t>("cost");
};

/// The text of a result's field, up to the next comma or brace.
std::string field_of(const std::string& answer, const std::string& key) {
    const std::size_t start = answer.find('"' + key + "\":");
    REQUIRE(start != std::string::npos);
    const std::string rest = answer.substr(start + key.size() + 3);
    return rest.substr(0, rest.find_first_of(",}"));
}

std::string request(const std::string& method, const std::string& params) {
    return R"({"jsonrpc": "2.0", "id": 1, "method": ")" + method + R"(", "params": {)" + params +
           "}}";
}

class CrowdedServer {
public:
    static constexpr std::size_t memory_ceiling = 2 * host::mebibyte;
    static constexpr const char* token = "the-simulation's-token";

    explicit CrowdedServer(std::uint64_t seed)
        : random_(seed),
          runtime_(seed),
          host_(*host::Host::start({.token = token,
                                    .connections_max = 64,
                                    .ticket_connections_max = 8,
                                    .guest_requests_per_second = 100,
                                    .guest_memory_bytes_max = memory_ceiling},
                                   {&game_}, runtime_, disk_)) {
        for (int index = 0; index < 3; ++index) {
            create("heavy" + std::to_string(index), random_.integer(30, 200));
        }
        // A slow tick that nests within another world's would count toward both.
        while (statistics().overloaded_worlds.size() < 3) runtime_.run_for(Millis{50});
        create("calm", 0);
        create("watched", 1);
        for (std::string& ticket : tickets_) {
            ticket = field_of(call("ticket_issue", R"("world": "watched")"), "ticket");
        }
    }
    ~CrowdedServer() { runtime_.kill(); }

    void run_for(Millis duration) {
        if (guests_.empty()) act();
        runtime_.run_for(duration);
    }

    [[nodiscard]] host::Instant now() const { return runtime_.now(); }
    [[nodiscard]] host::Statistics statistics() const { return host_->statistics(); }
    [[nodiscard]] std::size_t peak_memory() const { return peak_memory_; }
    /// A new connection, so it also shows that the owner can still get in.
    std::string call(const std::string& method, const std::string& params) {
        FakeConnection owner{*host_, runtime_, {.token = token}};
        owner.write(request(method, params));
        std::vector<host::Message> answers;
        while ((answers = owner.read()).empty()) REQUIRE(runtime_.run_one());
        owner.hang_up();
        INFO(*answers[0]);
        REQUIRE(answers[0]->find("\"result\"") != std::string::npos);
        return *answers[0];
    }
    Tick tick_of(const std::string& world) {
        return std::stoull(field_of(call("world_info", R"("world": ")" + world + '"'), "tick"));
    }

private:
    void create(const std::string& world, std::int64_t cost) {
        call("world_create",
             R"("world": ")" + world + R"(", "scene": {"game": "costly", "vars": {"cost": )" +
                 std::to_string(cost) + R"(}, "actors": [{}, {}, {}, {}, {}, {}]})");
    }

    void act() {
        peak_memory_ = std::max<std::size_t>(peak_memory_, statistics().guest_memory_bytes);
        guests_.remove_if([](FakeConnection& guest) {
            if (guest.is_closed()) guest.hang_up();
            return guest.is_closed();
        });
        FakeConnection& newcomer = guests_.emplace_back(*host_, runtime_);
        if (random_.integer(0, 1) == 0) {
            newcomer.write(request("hello", R"("token": )" + tickets_.at(random_.integer(0, 3))));
        }
        for (FakeConnection& guest : guests_) {
            if (guest.is_reading() && random_.integer(0, 7) == 0) guest.write(greedy_request());
            if (random_.integer(0, 30) == 0) guest.read();
        }
        alarm_->set(runtime_.now() + Millis{20}, [this] { act(); });
    }

    std::string greedy_request() {
        const std::string world = R"("world": "watched")";
        const std::string tick = std::to_string(random_.integer(0, 120));
        const std::array requests{
            request("world_report", world + R"(, "state": true, "tick": )" + tick),
            request("subscribe", world + R"(, "state": true, "from_tick": )" + tick),
            request("world_snapshot", world + R"(, "length": 1)"),
            request("report_hash", world + R"(, "tick": 0, "hash": "0000000000000000")"),
            request("upload", R"("data": ")" + std::string(8000, 'A') + '"')};
        return requests.at(random_.integer(0, requests.size() - 1));
    }

    Random random_;
    FakeRuntime runtime_;
    FakeDisk disk_;
    CostlyGame game_{runtime_};
    std::unique_ptr<host::Host> host_;
    std::unique_ptr<host::Alarm> alarm_ = runtime_.make_alarm();
    std::array<std::string, 4> tickets_;
    std::list<FakeConnection> guests_;
    std::size_t peak_memory_ = 0;
};

}  // namespace

TEST_CASE("well-behaved rooms keep their rate among greedy guests and overloaded worlds") {
    for (std::uint64_t seed = 1; seed <= scaled(8); ++seed) {
        CAPTURE(seed);
        CrowdedServer server{seed};
        server.run_for(Millis{1500});
        const host::Instant start = server.now();
        const Tick calm = server.tick_of("calm");
        const Tick watched = server.tick_of("watched");
        server.run_for(Millis{3000});

        const auto due = static_cast<Tick>((server.now() - start) * 60 / std::chrono::seconds{1});
        CHECK(server.tick_of("calm") - calm >= due - 2);
        CHECK(server.tick_of("watched") - watched >= due - 2);
        CHECK(server.peak_memory() > CrowdedServer::memory_ceiling / 2);
        CHECK(server.peak_memory() <= CrowdedServer::memory_ceiling);
        const host::Statistics statistics = server.statistics();
        CHECK(statistics.overloaded_worlds ==
              std::vector<std::string>{"heavy0", "heavy1", "heavy2"});
        CHECK(statistics.count(host::Incident::memory_quota) > 0);
        CHECK(statistics.count(host::Incident::stranger_cut) > 0);
    }
}

}  // namespace bitstep::test
