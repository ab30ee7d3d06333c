#include <filesystem>
#include <functional>
#include <set>

#include "bitstep/replays/file.hpp"
#include "helpers.hpp"
#include "probe.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

constexpr const char* golden_folder = BITSTEP_SOURCE_DIR "/replays/golden/";
constexpr const char* probe_folder = BITSTEP_SOURCE_DIR "/replays/golden-probe/";

void for_each_report(const std::string& path, const std::function<void(const Player&)>& visit) {
    const File file = *File::open(path);
    auto player = Player::open(file, golden_games());
    REQUIRE(player.ok());
    while (!player->closed()) {
        const auto played = player->next();
        REQUIRE((played && *played));
        visit(*player);
    }
}

template <class Kind>
void for_each_event(const std::string& path,
                    const std::function<void(const World&, const Kind&)>& visit) {
    for_each_report(path, [&visit](const Player& player) {
        for (const Event& event : player.report().events) {
            if (const auto* found = std::get_if<Kind>(&event)) visit(player.world(), *found);
        }
    });
}

}  // namespace

TEST_CASE("every stock game and every source scene has golden files, and they verify") {
    std::vector<std::string> names{probe_folder + std::string{"queries"},
                                   probe_folder + std::string{"casts"}};
    for (const Game* game : stock_games()) names.push_back(golden_folder + golden_name(*game));
    for (const auto& source :
         std::filesystem::directory_iterator{golden_folder + std::string{"sources"}}) {
        if (source.path().extension() == ".json")
            names.push_back(golden_folder + source.path().stem().string());
    }
    for (const std::string& name : names) {
        for (const char* extension : {".replay", ".snap"}) {
            const auto file = File::open(name + extension);
            INFO(name << extension << ": after an intended change, run scripts/golden");
            REQUIRE(file.ok());
            const Verification found = verify(*file, golden_games());
            INFO((found.divergence ? found.divergence->message : ""));
            CHECK(found.outcome() == Outcome::passed);
        }
    }
}

TEST_CASE("the golden shapes meet in every order, and overlaps end for every reason") {
    const std::string path = golden_folder + std::string{"shapes.replay"};
    std::set<std::pair<std::size_t, std::size_t>> shape_pairs;
    for_each_event<Hit>(path, [&](const World& world, const Hit& hit) {
        shape_pairs.emplace(world.placed(hit.a.actor, hit.a.collider)->shape.index(),
                            world.placed(hit.b.actor, hit.b.collider)->shape.index());
    });
    CHECK(shape_pairs.size() == 9);

    std::set<EndReason> reasons;
    for_each_event<OverlapEnd>(
        path, [&](const World&, const OverlapEnd& end) { reasons.insert(end.reason); });
    CHECK(reasons.size() == 3);
}

TEST_CASE("every golden query finds something") {
    std::set<Text> answered;
    for_each_event<GameEvent>(
        probe_folder + std::string{"queries.replay"},
        [&](const World&, const GameEvent& event) { answered.insert(event.name); });
    CHECK(answered == std::set<Text>{"beat", "cells", "gap", "maths", "overlaps", "pick", "ray",
                                     "ray_all", "rect", "shape", "sphere_cast"});
}

TEST_CASE("the golden files of rules 2 hold every cast, and scaled colliders") {
    std::set<Text> answered;
    for_each_event<GameEvent>(probe_folder + std::string{"casts.replay"},
                              [&](const World& world, const GameEvent& event) {
                                  if (world.rules() == 2) answered.insert(event.name);
                              });
    for (const char* name : {"ray", "ray_all", "sphere_cast", "shape_cast", "shape_cast_all",
                             "penetration", "slide", "placed"}) {
        CHECK(answered.contains(name));
    }

    std::set<std::uint32_t> touched;
    for_each_event<Hit>(golden_folder + std::string{"scaled.replay"},
                        [&](const World& world, const Hit& hit) {
                            if (world.rules() == 2) touched.insert(number(hit.a.actor));
                        });
    CHECK(touched == std::set<std::uint32_t>{1, 2, 3, 4, 5, 6});
}

TEST_CASE("the golden movement does what its scene says") {
    std::set<std::string> seen;
    for_each_report(golden_folder + std::string{"movement.replay"}, [&](const Player& player) {
        const auto actor = [&](std::uint32_t id) { return *player.world().actor(ActorId{id}); };
        const auto rests_at = [&](std::uint32_t id, std::int32_t y) {
            return actor(id).body->on_ground && actor(id).position2d->y == y;
        };
        const auto note = [&](const char* what, bool happened) {
            if (happened) seen.insert(what);
        };
        note("ledge", rests_at(1, 68));
        note("ceiling", actor(1).body->hit_ceiling);
        note("wall", actor(1).body->hit_wall);
        note("swept",
             actor(4).collider2d->entered && actor(4).collider2d->exited && rests_at(3, 86));
        note("lifted", rests_at(8, 16));
        note("carried", actor(10).position2d->x == 222);
        note("layers", rests_at(13, 44) && rests_at(14, 74));
        note("destroyed", actor(19).collider2d->exited && player.world().tick() == 90);
        note("edge", actor(21).body->hit_wall && actor(21).position2d->x == 0);
    });
    CHECK(seen == std::set<std::string>{"carried", "ceiling", "destroyed", "edge", "layers",
                                        "ledge", "lifted", "swept", "wall"});
}

}  // namespace bitstep::test
