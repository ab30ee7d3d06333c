// Players who disconnect, crash, stall or are kicked.
#include "rig.hpp"

namespace bitstep::test {
namespace {

Json pawn_x(Rig& rig) {
    return rig.state()["actors"][2]["position"][0];
}

/// Seat 0 has sent input for many ticks. Seat 1 sends each tick's input after `delay`.
std::size_t drops_with_delay(milliseconds delay, int ticks, milliseconds pause = {}) {
    Rig rig{{.seat_timeout = seconds{1}}};
    rig.create(R"("pacing": "lockstep", "seats": 2)");
    Client& prompt = rig.connect();
    Client& slow = rig.connect();
    prompt.call("join", w);
    slow.call("join", w);
    for (int tick = 0; tick < ticks; ++tick) {
        prompt.notify("input", w);
        rig.runtime.advance(delay);
        slow.notify("input", w);
        for (auto left = pause; left > milliseconds{}; left -= milliseconds{10}) {
            prompt.notify("input", w);
            slow.notify("input", w);
            rig.runtime.advance(milliseconds{10});
        }
    }
    return prompt.received("player_dropped").size();
}

}  // namespace

TEST_CASE("a disconnect releases the held input in a frame, after the inputs that were sent") {
    Guarded rig;
    Client& player = rig.guest(rig.ticket(with("seat", 0)));
    player.call("join", w);
    player.call("input", w + R"(, "axes": [1])");
    player.call("input", with("tick", 4) + w + R"(, "axes": [1])");
    rig.step();
    player.wire.hang_up();
    rig.step(8);
    CHECK(pawn_x(rig) == 2);
    CHECK(rig.owner().call("world_report", with("tick", 2) + w)["frame"]["inputs"] ==
          parse(R"([{"seat": 0}])"));
    CHECK_FALSE(rig.owner().call("world_report", with("tick", 3) + w)["frame"].contains("inputs"));
    rig.close_and_verify();
}

TEST_CASE("a player who is back before the next tick keeps its held input") {
    Guarded rig;
    const std::string ticket = rig.ticket(with("seat", 0));
    Client& player = rig.guest(ticket);
    const Json secret = player.call("join", w)["resume"];
    player.call("input", w + R"(, "axes": [1])");
    rig.step();
    player.wire.hang_up();
    rig.guest(ticket).call("join", with("resume", secret) + w);
    rig.step(2);
    CHECK(pawn_x(rig) == 3);
}

TEST_CASE("a ticket alone takes back a disconnected seat, but not a connected one") {
    Guarded rig;
    const std::string ticket = rig.ticket(with("seat", 0));
    Client& crashed = rig.guest(ticket);
    const Json old_secret = crashed.call("join", w)["resume"];
    crashed.call("input", with("tick", 50) + w);
    rig.step();
    CHECK(rig.guest(ticket).refusal("join", w) == "seat_taken");
    GENERATE(true, false) ? crashed.wire.hang_up() : rig.restart();

    const Json seat = rig.guest(ticket).call("join", w);
    CHECK(seat["seat"] == 0);
    CHECK(seat["queued"] == 0);
    rig.step();
    CHECK(rig.owner().call("world_report", w)["frame"] == parse(R"({"tick": 2})"));
    rig.restart();
    CHECK(rig.guest(ticket).refusal("join", with("resume", old_secret) + w) == "wrong_resume");
    CHECK(rig.guest(ticket).refusal("join", with("resume", seat["resume"]) + w) == "accepted");
}

TEST_CASE("a kick removes the player and ends the seat's tickets so far, also after a restart") {
    Guarded rig;
    const std::string ticket = rig.ticket(with("seat", 0));
    const std::string unused = rig.ticket(with("seat", 0));
    const std::string neighbour = rig.ticket(with("seat", 1));
    Client& player = rig.guest(ticket);
    Client& second_connection = rig.guest(ticket);
    player.call("join", w);
    rig.step();
    rig.owner().call("world_kick", with("seat", 0) + w);
    CHECK(player.received("player_dropped").at(0)["reason"] == "kicked");
    CHECK(second_connection.received("closing").at(0)["reason"] == "ticket_ended");
    rig.step();
    CHECK(rig.owner().call("world_report", w)["frame"]["leaves"][0]["reason"] == "kicked");

    if (GENERATE(true, false)) rig.restart();
    CHECK(rig.hello_refusal(ticket) == "unauthorized");
    CHECK(rig.hello_refusal(unused) == "unauthorized");
    CHECK(rig.hello_refusal(neighbour) == "accepted");
    CHECK(rig.guest(rig.ticket(with("seat", 0))).refusal("join", w) == "accepted");
    CHECK(rig.owner().refusal("world_kick", with("seat", 2) + w) == "invalid_params");
}

TEST_CASE("a lockstep player who keeps stalling is dropped, and one who only lags is not") {
    CHECK(drops_with_delay(milliseconds{900}, 1) == 0);
    CHECK(drops_with_delay(milliseconds{900}, 3) == 1);
    CHECK(drops_with_delay(milliseconds{300}, 8) == 1);
    CHECK(drops_with_delay(milliseconds{90}, 100) == 0);
    CHECK(drops_with_delay(milliseconds{500}, 4, seconds{3}) == 0);
}

TEST_CASE("leaving and joining again does not forgive a player's stalls") {
    Rig rig{{.seat_timeout = seconds{1}}};
    rig.create(R"("pacing": "lockstep", "seats": 2)");
    Client& prompt = rig.connect();
    Client& slow = rig.connect();
    prompt.call("join", w);
    for (int count = 0; count < 50; ++count) prompt.notify("input", w);
    for (int round = 0; round < 3; ++round) {
        slow.call("join", w);
        slow.call("input", w);
        rig.runtime.advance(milliseconds{900});
        slow.ask("leave", w);
    }
    CHECK_FALSE(prompt.received("player_dropped").empty());
}

TEST_CASE("after a refusal that it may have missed, a resuming player sends its inputs again") {
    Rig rig;
    rig.create(R"("pacing": "manual", "seats": 1)", R"({"game": "tally"})");
    Client& player = rig.connect();
    const Json secret = player.call("join", w)["resume"];
    const auto adding = [](std::size_t count) {
        const Json add = parse(R"({"name": "add", "args": {"amount": 1}})");
        return with("tick", 1) + with("actions", std::vector(count, add)) + w;
    };
    CHECK(player.refusal("input", adding(60)) == "accepted");
    CHECK(player.refusal("input", adding(10)) == "limit");

    Client& back = rig.connect();
    CHECK(back.call("join", with("resume", secret) + w)["queued"] == 0);
    back.call("input", adding(60));
    rig.step();
    CHECK(rig.state()["vars"]["total"] == 60);
}

}  // namespace bitstep::test
