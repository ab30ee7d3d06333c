#include "bitstep/internal/frame_bytes.hpp"
#include "sim/world/scripted.hpp"

namespace bitstep::testing {

TEST_CASE("of several inputs in a tick the last is held, and every press and action counts") {
    Scripted game;
    World world = game.start();
    const auto shout = [&](int volume) { return Action{game.shout, {game.volume.with(volume)}}; };
    const Frame frame{.inputs = {{.buttons = 0b01, .axes = {1}, .actions = {shout(1)}},
                                 {.buttons = 0b10, .axes = {0, 2}, .actions = {shout(2)}}}};
    CHECK(game.step(world, frame) == Lines{"control 0", "shout 1", "shout 2", "mode"});
    CHECK(game.last_controls.buttons == 0b11);
    CHECK(game.last_controls.pressed == 0b11);
    CHECK(game.last_controls.released == 0b01);

    world = game.restored(world);
    CHECK(game.step(world) == Lines{"control 0", "mode"});
    CHECK(game.last_controls.buttons == 0b10);
    CHECK(game.last_controls.pressed == 0);
    CHECK(game.last_controls.axes == Axes{0, 2});
}

TEST_CASE("leaving a seat resets it to its unused state") {
    Scripted game;
    World world = game.start();
    World untouched = world;
    game.step(world,
              {.inputs = {{.seat = 3, .buttons = 1}}, .joins = {{3, {game.nickname.with("Zoë")}}}});
    CHECK(world.seats() == std::vector<Seat>{3});
    game.when("leave 3", [&](World& w) { CHECK(w.get(3, game.nickname) == "Zoë"); });
    const Frame last{.inputs = {{.seat = 3, .buttons = 2}}, .leaves = {{3, "left"}}};
    CHECK(game.step(world, last) == Lines{"leave 3", "mode"});

    for (int i = 0; i < 2; ++i) game.step(untouched);
    CHECK(world.hash() == untouched.hash());
}

TEST_CASE("set merges components and variables, and replaces lists") {
    Scripted game;
    ActorPatch actor = ball_at(0, Response::block);
    actor.body = BodyPatch{.vx = 1, .gravity = 2};
    actor.collider2d = Collider2dPatch{.w = 4, .h = 4};
    actor.vars = {game.first.with(1), game.second.with(2)};
    World world = game.start({.actors = {actor}});
    world.set_paused(true);

    game.step(
        world,
        commanding(command::Set{{.id = ActorId{1},
                                 .colliders = std::vector<Collider>{},
                                 .body = BodyPatch{.vx = 0},
                                 .collider2d = Removed{},
                                 .vars = {{"first", {}}, game.mood.with(Scripted::Mood::angry)}}}));
    CHECK(world.actor(ActorId{1}) == Actor{.id = ActorId{1},
                                           .position2d = Point{},
                                           .body = Body{.gravity = 2},
                                           .vars = {{"mood", "angry"}, {"second", Fixed{2}}}});
}

TEST_CASE("a command that cannot apply changes nothing and says why") {
    Scripted game;
    World world = game.start({.map = {".."}, .actors = {ball_at(0, Response::block)}});
    World untouched = world;
    const ActorId id{1};
    game.step(world,
              {.commands = {command::Destroy{ActorId{9}},
                            command::Set{{.id = id, .name = "x", .scale = Vec3{20000, 1, 1}}},
                            command::Set{{.id = id, .collider2d = Collider2dPatch{.w = 1}}},
                            command::Spawn{{.id = id}}, command::SetCell{2, 0, U'#'}},
               .leaves = {{4}}});
    Lines places;
    for (const Event& event : world.report().events) {
        const std::string message = std::get<CommandFailed>(event).message.str();
        places.push_back(message.substr(0, message.find(':')));
    }
    CHECK(places == Lines{"/commands/0/id", "/commands/1/scale", "/commands/2/collider2d/h",
                          "/commands/3/actor/id", "/commands/4", "/leaves/0"});
    game.step(untouched);
    CHECK(diff(world, untouched).empty());
}

TEST_CASE("a malformed frame is refused whole, with its place") {
    Scripted game;
    World world = game.start({.actors = {{}}});
    const std::uint64_t before = world.hash();
    const auto place_of = [&](Frame frame) {
        frame.commands.insert(frame.commands.begin(), command::Destroy{ActorId{1}});
        const Status refused = world.step(frame);
        return refused ? "accepted" : refused.error().place;
    };
    const Input loud{.actions = std::vector(actions_max, Action{game.shout})};

    CHECK(place_of({.tick = 2}) == "/tick");
    CHECK(place_of({.inputs = {{.seat = seats_max}}}) == "/inputs/0/seat");
    CHECK(place_of({.inputs = {{.actions = {{"whisper"}}}}}) == "/inputs/0/actions/0/name");
    CHECK(place_of({.inputs = {{.actions = {{game.shout, {{"volume", "x"}}}}}}}) ==
          "/inputs/0/actions/0/args/volume");
    CHECK(place_of({.inputs = {loud, loud}}) == "/inputs/1/actions");
    CHECK(place_of({.joins = {{0, {game.pawn.with(ActorId{1})}}}}) == "/joins/0/data/pawn");
    CHECK(place_of(commanding(command::Set{})) == "/commands/1/id");
    CHECK(place_of(commanding(command::Spawn{ball_at(1'000'001, Response::block)})) ==
          "/commands/1/actor/position/0");
    CHECK(place_of(commanding(command::SetVars{{{"a/b", 1}}})) == "/commands/1/vars/a~1b");
    CHECK(world.hash_from_scratch() == before);
}

TEST_CASE("a frame passes through bytes unchanged, and no other bytes give that frame") {
    const Frame frame{
        .inputs = {{.seat = 255, .buttons = UINT32_MAX, .axes = {0, -1}, .actions = {{"shout"}}}},
        .commands = {command::Spawn{ball_at(-3, Response::overlap, "é")},
                     command::Set{{.id = ActorId{2},
                                   .rotation = Quat{},
                                   .body = BodyPatch{.vx = 0},
                                   .collider2d = Removed{},
                                   .vars = {{"unset", {}}}}},
                     command::SetVars{{{"list", Value::List{true, Vec3{}, ActorId{4}}}}},
                     command::SetCell{-1, 2, U'球'}, command::Resume{}},
        .joins = {{0}},
        .leaves = {{1, "timeout"}}};
    const auto bytes_of = [](const Frame& written) {
        internal::ByteWriter out;
        internal::write_frame(out, written);
        return out.take();
    };
    const Bytes bytes = bytes_of(frame);
    internal::ByteReader whole{bytes};
    CHECK(*internal::read_frame(whole) == frame);

    for (std::size_t bit = 0; bit < bytes.size() * 8; ++bit) {
        Bytes changed = bytes;
        changed[bit / 8] ^= std::byte{1} << (bit % 8);
        internal::ByteReader in{changed};
        const Result<Frame> read = internal::read_frame(in);
        changed.resize(changed.size() - in.remaining());
        if (read) REQUIRE(bytes_of(*read) == changed);
    }
}

}  // namespace bitstep::testing
