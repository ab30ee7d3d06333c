// A new field of state fails here until it is described, and until the world stores it.
#include <cstddef>
#include <optional>
#include <type_traits>
#include <variant>
#include <vector>

#include "member_count.hpp"
#include "sim/world/scripted.hpp"
#include "state/globals.hpp"

namespace bitstep::testing {
namespace {

using internal::Describe;

template <class T>
std::size_t described_count() {
    std::size_t count = 0;
    Describe<T>::fields([&count](const internal::Field&, const auto&) { ++count; },
                        internal::defaults<T>());
    return count;
}

/// The members of `Bases` count as those of `T`.
template <class T, class... Bases>
bool is_fully_described() {
    return described_count<T>() == (member_count<T> + ... + (member_count<Bases> - 1));
}

template <class... Alternatives>
bool are_fully_described(const std::variant<Alternatives...>& /*variant*/) {
    return (is_fully_described<Alternatives>() && ...);
}

template <class T>
void check_no_field_is_default(const T& value) {
    if constexpr (internal::Described<T>) {
        const auto check_field = [](const internal::Field& field, const auto& member,
                                    const auto& default_value) {
            CAPTURE(field.name);
            CHECK((member != default_value));
            check_no_field_is_default(member);
        };
        Describe<T>::fields(check_field, value, internal::defaults<T>());
    } else if constexpr (internal::is_a<T, std::optional>) {
        if (value) check_no_field_is_default(*value);
    } else if constexpr (internal::is_a<T, std::variant>) {
        std::visit([](const auto& choice) { check_no_field_is_default(choice); }, value);
    } else if constexpr (internal::is_a<T, std::vector>) {
        for (const auto& item : value) check_no_field_is_default(item);
    }
}

ActorPatch patch_of_every_field(const Scripted& game) {
    const Quat rotation = Quat::from_axis_angle({1, 2, 3}, 1);
    std::vector<Collider> colliders;
    for (const Shape& shape : {Shape{Box{{1, 2, 3}}}, Shape{Sphere{1}}, Shape{Capsule{1, 2}}}) {
        colliders.push_back(
            {shape, {1, 0, 0}, rotation, false, "name", "channel", {{"*", Response::block}}});
    }
    return {.id = ActorId{7},
            .name = "name",
            .kind = "kind",
            .position = Vec3{1, 2, 3},
            .rotation = rotation,
            .scale = Vec3{2, 2, 2},
            .colliders = colliders,
            .position2d = PointPatch{1, 2},
            .body = BodyPatch{1, 2, 3, 4, 0.5_fx, 0.25_fx, Policy::top_down, true, true, true, true,
                              true, true},
            .collider2d = Collider2dPatch{1, 2, 3, 4, true, true, 5U, 6U, ActorId{3}, true, true},
            .occupants = std::vector{ActorId{3}},
            .vars = {game.first.with(1)},
            .destroyed = true};
}

}  // namespace

TEST_CASE("every member of a struct of state is in its description") {
    CHECK(is_fully_described<Actor>());
    CHECK(is_fully_described<ActorPatch>());
    CHECK(is_fully_described<Collider>());
    CHECK(are_fully_described(Shape{}));
    CHECK(is_fully_described<Point>());
    CHECK(is_fully_described<PointPatch>());
    CHECK(is_fully_described<Body>());
    CHECK(is_fully_described<BodyPatch>());
    CHECK(is_fully_described<Collider2d>());
    CHECK(is_fully_described<Collider2dPatch>());
    CHECK(is_fully_described<Scene>());
    CHECK(is_fully_described<Solids>());
    CHECK(is_fully_described<SeatState>());
    CHECK(is_fully_described<PendingTimer, Timer>());
    CHECK(is_fully_described<Globals, WorldCounters, Setup, MatchState>());
}

TEST_CASE("every member of a frame and of a report is in its description") {
    CHECK(is_fully_described<Frame>());
    CHECK(is_fully_described<Input>());
    CHECK(is_fully_described<Action>());
    CHECK(is_fully_described<Join>());
    CHECK(is_fully_described<Leave>());
    CHECK(are_fully_described(Command{}));
    CHECK(is_fully_described<Report>());
    CHECK(is_fully_described<ColliderRef>());
    CHECK(is_fully_described<Manifold>());
    CHECK(is_fully_described<Hit, Pair>());
    CHECK(is_fully_described<OverlapBegin, Pair>());
    CHECK(is_fully_described<OverlapEnd, Pair>());
    CHECK(is_fully_described<CommandFailed>());
    CHECK(is_fully_described<GameEvent>());
}

TEST_CASE("the world stores every described field of an actor, and a snapshot restores it") {
    const Scripted game;
    const ActorPatch patch = patch_of_every_field(game);
    World world = game.start({.actors = {{}, patch}});
    const Actor spawned = *world.actor(*patch.id);
    check_no_field_is_default(spawned);

    world.change(ActorId{1}, patch);
    Actor changed = *world.actor(ActorId{1});
    changed.id = spawned.id;
    CHECK((changed == spawned));
    CHECK((game.restored(world).actor(spawned.id) == spawned));
}

}  // namespace bitstep::testing
