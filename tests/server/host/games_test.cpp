// Uploaded games on a disk that fails or loses power.
#include "bitstep/internal/base64.hpp"
#include "rig.hpp"
#include "support/race/module.hpp"

namespace bitstep::test {
namespace {

std::string module_params(std::string_view variant) {
    return R"("data": ")" + internal::to_base64(race_module(variant)) + '"';
}

/// The digest of the race that new worlds get, or null.
Json latest_race(Rig& rig) {
    const Json listed = rig.owner().call("game_list");
    for (const Json& game : listed["games"]) {
        if (game["name"] == "race") return game["module"];
    }
    return {};
}

void cut_power(Rig& rig) {
    rig.kill();
    rig.disk.fail_when({});
    rig.disk.lose_power();
    REQUIRE(rig.start());
}

}  // namespace

TEST_CASE("an answered upload or removal outlives a power failure") {
    Rig rig;
    rig.owner().call("game_upload", module_params("race21"));
    const Json latest = rig.owner().call("game_upload", module_params("race12"));
    cut_power(rig);
    CHECK(latest_race(rig) == latest["module"]);
    CHECK(rig.disk.paths("games/").size() == 1);

    rig.owner().call("game_remove", R"("name": "race")");
    cut_power(rig);
    CHECK(latest_race(rig).is_null());
}

TEST_CASE("an upload that the disk fails leaves the earlier upload") {
    const std::string_view failing = GENERATE("open", "append", "sync", "rename", "sync_folder");
    Rig rig;
    const Json first = rig.owner().call("game_upload", module_params("race11"));
    rig.disk.fail_when(
        [&](std::string_view operation, const auto&) { return operation == failing; });
    CHECK(rig.owner().refusal("game_upload", module_params("race12")) == "disk_error");
    CHECK(latest_race(rig) == first["module"]);
    rig.disk.fail_when({});
    rig.restart();
    CHECK(latest_race(rig) == first["module"]);
}

TEST_CASE("a replaced upload that could not be deleted never comes back") {
    Rig rig;
    rig.owner().call("game_upload", module_params("race11"));
    rig.disk.fail_when(
        [](std::string_view operation, const auto&) { return operation == "remove"; });
    const Json latest = rig.owner().call("game_upload", module_params("race12"));
    CHECK(rig.disk.paths("games/").size() == 2);
    if (GENERATE(false, true)) cut_power(rig);
    rig.disk.fail_when({});
    CHECK(latest_race(rig) == latest["module"]);

    rig.owner().call("game_remove", R"("name": "race")");
    cut_power(rig);
    CHECK(latest_race(rig).is_null());
}

TEST_CASE("a damaged upload is left out, and its worlds still resume") {
    Rig rig;
    rig.owner().call("game_upload", module_params("race11"));
    rig.create(R"("pacing": "manual")", R"({"game": "race"})");
    rig.step(3);
    rig.kill();
    rig.disk.put(rig.disk.paths("games/").at(0), race_module("race12"));
    REQUIRE(rig.start());
    CHECK(latest_race(rig).is_null());
    rig.step(9);
    CHECK(rig.state()["vars"]["laps"] == 12);
    rig.close_and_verify();
}

}  // namespace bitstep::test
