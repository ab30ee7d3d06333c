#include <openssl/sha.h>

#include <algorithm>

#include "bitstep/games.hpp"
#include "bitstep/math/random.hpp"
#include "modules/helpers.hpp"

namespace bitstep::test {
namespace {

/// The module with the first `from` overwritten by `to`.
Bytes patched(const std::string& guest, std::string_view from, std::string_view to) {
    Bytes bytes = guest_bytes(guest);
    const auto found = std::ranges::search(bytes, std::as_bytes(std::span{from}));
    REQUIRE(!found.empty());
    std::ranges::copy(std::as_bytes(std::span{to}), found.begin());
    return bytes;
}

}  // namespace

TEST_CASE("a digest is the SHA-256 that libcrypto computes") {
    Random random{1};
    Bytes bytes;
    while (bytes.size() < 300) {
        ModuleDigest wanted;
        SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
               wanted.bytes.data());
        REQUIRE((ModuleDigest::of(bytes) == wanted));
        REQUIRE((ModuleDigest::from_hex(wanted.hex()) == wanted));
        bytes.push_back(static_cast<std::byte>(random.next()));
    }
    check_mentions(ModuleDigest::of({}).hex(), {"e3b0c44298fc1c14"});
    CHECK(ModuleDigest::from_hex(std::string(64, 'F')).has_value());
    CHECK(!ModuleDigest::from_hex(std::string(63, 'a')));
    CHECK(!ModuleDigest::from_hex(std::string(63, 'a') + "g"));
}

TEST_CASE("a loaded game gives its module, and lives as long as its worlds") {
    const Bytes bytes = guest_bytes("tiny");
    std::shared_ptr<const Game> game = value_of(load_game(bytes));
    CHECK(module_of(*game)->bytes == bytes);
    CHECK((module_of(*game)->digest == ModuleDigest::of(bytes)));
    CHECK(module_of(pong_game()) == nullptr);
    CHECK(share_game(pong_game()).get() == &pong_game());

    const std::weak_ptr<const Game> watched = share_game(*game);
    std::optional<World> world = value_of(World::create(*game, {}));
    game.reset();
    std::optional<World> copy = world;
    world.reset();
    CHECK(copy->step().ok());
    copy.reset();
    CHECK(watched.expired());
}

TEST_CASE("a module that is not a sound game is refused with the cause") {
    const auto refusal = [](const Bytes& bytes) { return error_of(load_game(bytes)); };
    check_mentions(refusal({}), {"the module is refused"});
    check_mentions(refusal(Bytes(module_bytes_max + 1)), {"the module is refused"});
    check_mentions(refusal(patched("tiny", "bitstep_1_declare", "bitstep_2")),
                   {"does not export bitstep_1_declare"});
    check_mentions(refusal(patched("tiny", "move_by", "move_to")), {"move_to"});
    check_mentions(refusal(patched("tiny", "control", "upgrade")),
                   {"its export upgrade has the type"});
    check_mentions(refusal(patched("tiny", "ticks_counted", "\n")),
                   {"among the world variables, a name must be"});
    using namespace std::string_view_literals;
    check_mentions(refusal(patched("hostile", "list\0"sv, "attack\0\0\0\0\0\0\0\0\0\6"sv)),
                   {"two of the world variables are named \"attack\""});
}

}  // namespace bitstep::test
