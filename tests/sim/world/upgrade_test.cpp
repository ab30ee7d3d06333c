#include <stdexcept>

#include "bitstep/bitstep.hpp"
#include "bitstep/state/snapshot.hpp"
#include "support/catch.hpp"

namespace bitstep::testing {
namespace {

class FirstQuest final : public Game {
public:
    FirstQuest() : Game("quest", 1) {
        world_var<std::int64_t>("speed");
        seat_var<std::int64_t>("mana");
        actor_var<std::int64_t>("mana");
        actor_var<std::int64_t>("hp");
    }

    void on_start(World& world) const override { world.set(3, bonus_, 5); }

private:
    SeatVar<std::int64_t> bonus_ = seat_var<std::int64_t>("bonus");
};

/// It has no mana or bonus, calls hp health, and has a speed with a fraction.
class LaterQuest final : public Game {
public:
    explicit LaterQuest(std::uint32_t version = 2) : Game("quest", version) {}

    WorldVar<Fixed> speed = world_var<Fixed>("speed");
    ActorVar<std::int64_t> health = actor_var<std::int64_t>("health");
    /// The hook leaves the first of these variables as it is, and throws at the second.
    Text forgets;
    Text throws_at;

    void upgrade(SavedVar& var) const override {
        CHECK(var.version == 1);
        if (var.name == forgets) return;
        if (var.name == throws_at) throw std::runtime_error{"too old"};
        if (var.name == "mana" || var.scope == Scope::seat) var.value = {};
        if (var.name == "hp") var.name = "health";
        const auto* whole = var.value.get_if<std::int64_t>();
        if (var.scope == Scope::world && whole != nullptr) var.value = Fixed{*whole};
    }
};

Bytes first_quest_save() {
    const Scene scene{.vars = {{"speed", 3}},
                      .templates = {{"orc", {.vars = {{"hp", 7}, {"mana", {}}}}}},
                      .actors = {{.kind = "orc", .vars = {{"mana", 2}}}}};
    return save_snapshot(*World::create(game<FirstQuest>(), scene));
}

}  // namespace

TEST_CASE("a snapshot uses its own version of the game, and otherwise the highest") {
    const LaterQuest second;
    const LaterQuest third{3};
    const Game* const first = &game<FirstQuest>();
    const Bytes save = first_quest_save();
    CHECK(&load_snapshot(save, {&third, first, &second})->game() == first);
    CHECK(&load_snapshot(save, {&second, &third})->game() == &third);
}

TEST_CASE("a scene gets the highest versions, unless it pins others") {
    const LaterQuest third{3};
    const Games known{&game<FirstQuest>(), &third};
    const World newest = *World::create(known, {.game = "quest"});
    CHECK((newest.game().version() == 3 && newest.rules() == 2));
    const World pinned = *World::create(known, {.game = "quest", .rules = 1, .game_version = 1});
    const World restored = *load_snapshot(save_snapshot(pinned), known);
    CHECK((restored.game().version() == 1 && restored.rules() == 1));
}

TEST_CASE("a scene that pins an unknown version is refused by name") {
    const LaterQuest third{3};
    const Games known{&third, &game<FirstQuest>()};
    CHECK(World::create(known, {.game = "quest", .game_version = 2}).error().text() ==
          "/game_version: unknown version 2 of the game \"quest\"; this program has versions 1, 3");
    CHECK(World::create(third, {.game_version = 1}).error().place == "/game_version");
    CHECK(World::create(third, {.rules = 3}).error().text() ==
          "/rules: unknown rules version 3; this program has 1 to 2");
    CHECK(World::create(third, {.rules = 0}).error().place == "/rules");
    CHECK(World::create(known, {.game = "chess"}).error().message.ends_with("program has quest"));
}

TEST_CASE("a later version drops, renames and converts the variables of a save") {
    const LaterQuest later;
    Result<World> world = load_snapshot(first_quest_save(), {&later});
    REQUIRE(world);
    const Scene same{.vars = {later.speed.with(3)},
                     .templates = {{"orc", {.vars = {later.health.with(7)}}}},
                     .actors = {{.kind = "orc"}}};
    CHECK(save_snapshot(*world) == save_snapshot(*World::create(later, same)));
    CHECK(world->actors_with(later.health) == std::vector{ActorId{1}});
    CHECK(load_snapshot(save_snapshot(*world), {&later})->hash() == world->hash());
}

TEST_CASE("a save is refused, with the cause, if its upgrade fails") {
    const auto refusal_by = [](const Game& game) {
        return load_snapshot(first_quest_save(), {&game}).error().message;
    };
    LaterQuest later;
    SECTION("a variable is left over") {
        later.forgets = "mana";
        CHECK(refusal_by(later).find("actor 1: /vars/mana: unknown name") != std::string::npos);
    }
    SECTION("the hook throws") {
        later.throws_at = GENERATE("speed", "mana");
        CHECK(refusal_by(later).find("a hook threw: too old") != std::string::npos);
    }
    SECTION("the version was not raised") {
        CHECK(refusal_by(LaterQuest{1}).find("/vars/speed: expected") != std::string::npos);
    }
}

}  // namespace bitstep::testing
