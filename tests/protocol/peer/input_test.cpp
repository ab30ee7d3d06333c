// What the peer sends for a player, and how it matches that against frames.
#include <algorithm>

#include "bitstep/math/random.hpp"
#include "script.hpp"

namespace bitstep::test {
namespace {

struct SpeechGame final : Game {
    SpeechGame() : Game("speech", 1) {}
    ActionArg<Text> words = action_arg<Text>(action("say"), "words");
};

Action say(std::size_t length, char letter = 'a') {
    return {"say", {{"words", std::string(length, letter)}}};
}

struct InputLog : PeerListener {
    void on_input(Tick tick, const Input& input) override {
        ticks.push_back(tick);
        sent.push_back(input);
    }
    void on_action_lost(const Action& /*action*/, ActionLoss loss) override {
        losses.push_back(loss);
    }

    SpeechGame game;
    std::vector<Tick> ticks;
    std::vector<Input> sent;
    std::vector<ActionLoss> losses;
};

/// A peer in seat 0 whose first inputs have applied.
struct Playing : InputLog, Script {
    explicit Playing(std::string world_pacing, std::size_t message_limit = 65536)
        : Script({.world = "w"}, game, this), pacing(std::move(world_pacing)) {
        hello_result.field("message_bytes_max", message_limit);
        start();
        seat(pacing);
        update();
        apply({}, {{.seat = 0}});
        apply_due();
        apply_due();
    }

    void apply(std::vector<Input> inputs, std::vector<Join> joins = {}) {
        send_report(step({.inputs = std::move(inputs), .joins = std::move(joins)}));
        update();
    }

    /// Runs a tick with the inputs that were sent for it, and returns them.
    std::vector<Input> apply_due() {
        std::vector<Input> due;
        for (; applied < sent.size() && ticks[applied] <= world.tick() + 1; ++applied) {
            due.push_back(sent[applied]);
        }
        apply(due);
        return due;
    }

    /// Gives the input, and lets time pass until it has been sent.
    void send(const Input& input) {
        REQUIRE(peer.set_input(input));
        const std::size_t before = sent.size();
        for (update(); sent.size() == before; update()) {
            now += milliseconds{1};
            REQUIRE(now < milliseconds{400});
        }
    }

    /// The connection breaks, the server runs these frames, and the peer resumes its seat.
    void reconnect(const std::vector<std::vector<Input>>& missed, std::uint32_t queued = 0) {
        peer.disconnected(now);
        const Tick first_missed = world.tick() + 1;
        std::vector<std::string> reports;
        reports.reserve(missed.size());
        for (const std::vector<Input>& inputs : missed) reports.push_back(step({.inputs = inputs}));
        applied = sent.size() - queued;
        open();
        answer("hello", hello_result);
        seat(pacing, queued);
        answer("world_info", ObjectBuilder{}
                                 .field("game", "speech")
                                 .field("tick", world.tick())
                                 .field("tick_rate", 60));
        answer("subscribe", ObjectBuilder{}.field("from_tick", first_missed));
        for (const std::string& each : reports) send_report(each);
        update();
    }

    /// All that applies in the next ticks, as one input: every action, and every button held.
    Input apply_all() {
        Input all;
        for (int tick = 0; tick < 200; ++tick) {
            for (const Input& input : apply_due()) {
                all.buttons |= input.buttons;
                all.actions.insert(all.actions.end(), input.actions.begin(), input.actions.end());
            }
        }
        return all;
    }

    std::string pacing;
    std::size_t applied = 0;
};

const Input release{};

}  // namespace

TEST_CASE("actions are split to fit a message and a tick, and keep their order") {
    const std::size_t limit = GENERATE(1024U, 20'000U, 65'536U, 1'000'000U);
    Playing player{GENERATE("realtime", "lockstep", "manual"), limit};
    CAPTURE(limit, player.pacing);
    Random random{limit};
    const auto longest = static_cast<std::int64_t>(std::min<std::size_t>(limit, 65'536)) - 256;
    Input input;
    for (char letter = 'a'; letter <= 'z'; ++letter) {
        input.actions.push_back(say(random.integer(0, longest), letter));
    }
    REQUIRE(player.peer.set_input(input));

    std::vector<Action> applied;
    for (int tick = 0; tick < 200; ++tick) {
        const std::size_t first = player.applied;
        for (const Input& due : player.apply_due()) {
            applied.insert(applied.end(), due.actions.begin(), due.actions.end());
        }
        const std::vector<std::string> messages = player.requests("input");
        std::size_t tick_bytes = 0;
        for (std::size_t index = first; index < player.applied; ++index) {
            REQUIRE(messages[index].size() <= limit);
            tick_bytes += messages[index].size();
        }
        REQUIRE(tick_bytes <= 65'536);
    }
    CHECK((applied == input.actions));
    CHECK(player.peer.status().actions_pending == 0);
}

TEST_CASE("an input with an action that can never fit is refused whole") {
    const std::size_t limit = GENERATE(2000U, 1'000'000U);
    Playing player{"realtime", limit};
    const Action too_large = say(std::min<std::size_t>(limit, 65'536));
    const Status refused = player.peer.set_input({.buttons = 1, .actions = {say(1), too_large}});
    REQUIRE_FALSE(refused);
    CHECK(refused.error().place == "/actions/1");
    CHECK((player.apply_all() == Input{}));
}

TEST_CASE("an action that is over a new connection's lower limit is dropped, and the rest go on") {
    Playing player{"realtime"};
    player.send({.actions = {say(5000), say(1)}});
    player.hello_result = ObjectBuilder{}.field("message_bytes_max", 2000);
    player.reconnect({});
    CHECK((player.apply_all().actions == std::vector{say(1)}));
    CHECK(player.losses == std::vector{ActionLoss::dropped});
}

TEST_CASE("a refused lockstep input is sent again without its actions") {
    Playing player{"lockstep"};
    player.send({.buttons = 1, .actions = {say(1)}});
    const Tick tick = player.ticks.back();
    const auto refuse = [&] {
        player.notify("input_refused",
                      ObjectBuilder{}.field("tick", tick).field("reason", "limit"));
        player.update();
    };
    refuse();
    CHECK(player.losses == std::vector{ActionLoss::dropped});
    CHECK(player.ticks.back() == tick);
    CHECK((player.sent.back() == Input{.buttons = 1}));

    refuse();
    CHECK(std::ranges::count(player.ticks, tick) == 2);
    player.now += milliseconds{100};
    player.update();
    CHECK(std::ranges::count(player.ticks, tick) == 3);
}

TEST_CASE("a refused input loses its actions, and its buttons are sent again") {
    Playing player{GENERATE("realtime", "manual")};
    player.send({.buttons = 1, .actions = {say(1)}});
    player.applied = player.sent.size();
    if (player.pacing == "manual") {
        player.refuse("limit", "input");
    } else {
        player.notify("input_refused",
                      ObjectBuilder{}.field("tick", player.ticks.back()).field("reason", "limit"));
    }
    CHECK(player.losses == std::vector{ActionLoss::dropped});
    player.now += milliseconds{100};
    CHECK((player.apply_all() == Input{.buttons = 1}));
    CHECK(player.peer.status().reconnects == 0);
}

TEST_CASE("the held input is sent again after the server has released the seat") {
    Playing player{GENERATE("realtime", "lockstep", "manual")};
    const Input held{.buttons = 1, .axes = {1}};
    player.send(held);
    player.apply_all();
    SECTION("while the peer was away") {
        player.reconnect({{release}});
    }
    SECTION("after the peer's first input on its new connection") {
        player.reconnect({});
        for (int tick = 0; tick < 5; ++tick) player.apply_due();
        player.apply({release});
    }
    CHECK(player.apply_all().buttons == 1);
    CHECK((player.sent.back() == held));
}

TEST_CASE("the server's release may equal an input of the peer's own") {
    Playing player{"manual"};
    const Input press{.buttons = 1};
    const Input spoken{.actions = {say(1)}};
    for (const Input& input : {press, release, spoken}) player.send(input);

    SECTION("none of which arrived") {
        player.reconnect({{release}});
        CHECK((player.apply_all() == Input{.buttons = 1, .actions = {say(1)}}));
    }
    SECTION("which applied just before it") {
        player.reconnect({{press, release, release}});
        CHECK((player.apply_all() == spoken));
    }
    SECTION("which applied with the action") {
        player.reconnect({{press, release, spoken, release}});
        CHECK((player.apply_all() == Input{}));
    }
    SECTION("which waits on the server with the action") {
        player.reconnect({}, 3);
        CHECK((player.apply_all() == Input{.buttons = 1, .actions = {say(1)}}));
    }
    CHECK(player.peer.status().actions_pending == 0);
    CHECK(player.losses.empty());
}

TEST_CASE("an action that waits on the server for a later tick survives the release") {
    Playing player{"realtime"};
    player.send({.actions = {say(1)}});
    player.reconnect({{release}}, 1);
    CHECK((player.apply_all().actions == std::vector{say(1)}));
    CHECK(player.peer.status().actions_pending == 0);
    CHECK(player.losses.empty());
}

}  // namespace bitstep::test
