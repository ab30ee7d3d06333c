// A peer of a WebAssembly game.
#include "script.hpp"
#include "support/race/module.hpp"

namespace bitstep::test {
namespace {

void announce_module(Script& script, const Bytes& module) {
    script.open();
    script.answer("hello", {});
    ObjectBuilder info;
    info.field("game", "race").field("tick", 0).field("tick_rate", 60);
    script.answer("world_info", info.field("module", ModuleDigest::of(module).hex()));
}

void send_module_piece(Script& script, std::span<const std::byte> module, std::size_t offset) {
    const bool is_last = offset + internal::piece_bytes_max >= module.size();
    script.answer("game_read",
                  internal::with_piece(ObjectBuilder{}.field("eof", is_last), module, offset));
}

void send_module(Script& script, const Bytes& module) {
    for (std::size_t at = 0; at < module.size(); at += internal::piece_bytes_max) {
        send_module_piece(script, module, at);
    }
}

}  // namespace

TEST_CASE("a peer refuses a module that does not have the announced digest") {
    Script script;
    announce_module(script, race_module());
    CHECK(script.state() == "loading");
    send_module(script, race_module("race12"));
    CHECK(script.state() == "failed");
    CHECK(script.peer.status().reason == "bad_module");
}

TEST_CASE("a peer refuses a malformed module") {
    const Bytes junk(100, std::byte{7});
    Script script;
    announce_module(script, junk);
    send_module(script, junk);
    CHECK(script.peer.status().reason == "bad_module");
}

TEST_CASE("a peer stops a download that passes the limit") {
    const Bytes endless(2 * module_bytes_max);
    Script script;
    announce_module(script, race_module());
    std::size_t sent = 0;
    for (; script.state() == "loading"; sent += internal::piece_bytes_max) {
        send_module_piece(script, endless, sent);
        script.heard.clear();
    }
    CHECK(script.peer.status().reason == "bad_module");
    CHECK(sent <= module_bytes_max + internal::piece_bytes_max);
}

TEST_CASE("a peer does not fetch a module that it does not accept") {
    const std::vector accepted{ModuleDigest::of(race_module("race12"))};
    Script script{{.world = "w", .spectate = true, .accepted_modules = accepted}};
    announce_module(script, race_module());
    script.update();
    CHECK(script.peer.status().reason == "module_not_accepted");
    CHECK(script.requests("game_read").empty());
}

TEST_CASE("a module's download goes on after a broken connection") {
    const Bytes module(3 * internal::piece_bytes_max);
    Script script;
    announce_module(script, module);
    send_module_piece(script, module, 0);
    script.peer.disconnected(script.now);
    CHECK(script.state() == "connecting");
    announce_module(script, module);
    script.heard.clear();
    script.update();
    const std::string offset = "\"offset\":" + std::to_string(internal::piece_bytes_max);
    CHECK(script.requests("game_read").at(0).find(offset) != std::string::npos);
}

}  // namespace bitstep::test
