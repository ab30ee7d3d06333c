#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bitstep/bitstep.hpp"
#include "bitstep/state/diff.hpp"
#include "bitstep/state/snapshot.hpp"
#include "support/catch.hpp"

namespace bitstep::testing {

using Lines = std::vector<std::string>;

/// A game that notes each call of a hook, such as "actor 2", and then asks the test what to do.
class Scripted final : public Game {
public:
    enum class Mood : std::uint8_t { calm, angry };

    explicit Scripted(std::uint32_t version = 1) : Game("scripted", version) {
        if (version > 1) actor_var<bool>("added_later");
        add_system(second, &Scripted::run_second);
        add_system(first, &Scripted::run_first);
    }

    ActorVar<std::int64_t> first = actor_var<std::int64_t>("first");
    ActorVar<Fixed> second = actor_var<Fixed>("second", {.fallback = 7});
    ActorVar<Mood> mood = actor_var<Mood>("mood", {.choices = {"calm", "angry"}});
    ActorVar<Text> motto = actor_var<Text>("motto");
    ActorVar<std::vector<Text>> tags = actor_var<std::vector<Text>>("tags");
    ActorVar<std::vector<Fixed>> marks = actor_var<std::vector<Fixed>>("marks");
    WorldVar<std::vector<Vec3>> route = world_var<std::vector<Vec3>>("route");
    WorldVar<std::vector<bool>> flags = world_var<std::vector<bool>>("flags");
    WorldVar<Quat> sun = world_var<Quat>("sun");
    SeatVar<Text> nickname = join_var<Text>("nickname");
    SeatVar<ActorId> pawn = seat_var<ActorId>("pawn");
    Text shout = action("shout");
    ActionArg<std::int64_t> volume = action_arg<std::int64_t>(shout, "volume");

    std::function<void(World&, const std::string&)> script;
    mutable Lines calls;
    mutable Controls last_controls;

    void on_join(World& world, Seat seat) const override { note(world, "join", seat); }
    void on_leave(World& world, const Leave& leave) const override {
        note(world, "leave", leave.seat);
    }
    void control(World& world, Seat seat, const Controls& controls) const override {
        last_controls = controls;
        note(world, "control", seat);
    }
    void on_action(World& world, Seat /*seat*/, const Action& order) const override {
        note(world, "shout", order.get(volume));
    }
    void tick_actor(World& world, ActorId id) const override { note(world, "actor", number(id)); }
    void on_timer(World& world, const Timer& timer) const override {
        note(world, "timer " + timer.name.str());
    }
    void on_hit(World& world, const Hit& hit) const override { note_pair(world, "hit", hit); }
    void on_overlap_begin(World& world, const OverlapBegin& begin) const override {
        note_pair(world, "begin", begin);
    }
    void on_overlap_end(World& world, const OverlapEnd& end) const override {
        note_pair(world, "end", end);
    }
    void tick_mode(World& world) const override { note(world, "mode"); }

    World start(const Scene& scene = {}) const {
        Result<World> world = World::create(*this, scene);
        INFO((world ? "" : world.error().text()));
        REQUIRE(world);
        return *std::move(world);
    }

    /// Steps once, and returns the calls of that tick.
    Lines step(World& world, const Frame& frame = {}) const {
        calls.clear();
        const Status stepped = world.step(frame);
        INFO((stepped ? "" : stepped.error().text()));
        REQUIRE(stepped);
        REQUIRE(world.hash() == world.hash_from_scratch());
        return calls;
    }

    World restored(const World& world) const {
        Result<World> copy = load_snapshot(save_snapshot(world), {this});
        INFO((copy ? "" : copy.error().text()));
        REQUIRE(copy);
        return *std::move(copy);
    }

    /// Does `act` whenever a call is noted as `call`, instead of any earlier script.
    void when(const std::string& call, const std::function<void(World&)>& act) {
        script = [call, act](World& world, const std::string& noted) {
            if (noted == call) act(world);
        };
    }

private:
    void run_first(World& world, ActorId id) const { note(world, "first", number(id)); }
    void run_second(World& world, ActorId id) const { note(world, "second", number(id)); }

    void note(World& world, const std::string& call) const {
        calls.push_back(call);
        if (script) script(world, call);
    }
    void note(World& world, const std::string& hook, std::int64_t subject) const {
        note(world, hook + " " + std::to_string(subject));
    }
    void note_pair(World& world, const std::string& hook, const Pair& pair) const {
        note(world, hook + " " + std::to_string(number(pair.a.actor)), number(pair.b.actor));
    }
};

inline ActorPatch ball_at(Fixed x, Response response, const Text& channel = "default") {
    const Collider collider{.shape = Sphere{1}, .channel = channel, .responses = {{"*", response}}};
    return {.position = Vec3{x, 0, 0}, .colliders = std::vector{collider}};
}

inline Frame commanding(Command command) {
    return {.commands = {std::move(command)}};
}

/// A report's events by their types, and ends by their reasons.
inline Lines event_names(const Report& report) {
    Lines names;
    for (const Event& event : report.events) {
        if (const auto* end = std::get_if<OverlapEnd>(&event)) {
            names.push_back(
                Lines{"separated", "destroyed", "closed"}[static_cast<int>(end->reason)]);
        } else if (const auto* raised = std::get_if<GameEvent>(&event)) {
            names.push_back(raised->name.str());
        } else {
            names.push_back(Lines{"hit", "begin", "", "failed"}[event.index()]);
        }
    }
    return names;
}

}  // namespace bitstep::testing
