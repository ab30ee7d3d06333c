// Subscribing to a world, and stepping it.
#include <algorithm>
#include <utility>

#include "methods/methods.hpp"
#include "room/catch_up.hpp"

namespace bitstep::host {
namespace {

constexpr std::uint64_t until_ticks_default = 10'000;

/// A `world_step` under way. It takes one tick a task, so that other work runs between them.
class StepRun : public std::enable_shared_from_this<StepRun> {
public:
    StepRun(Call call, std::uint64_t ticks, std::optional<EventFilter> until)
        : call_(std::move(call)), ticks_left_(ticks), until_(std::move(until)) {}

    void proceed(Room& room) {
        if (call_->is_gone()) return;
        if (const Outcome<void> running = room.check_running(); !running) {
            return call_->finish(running.error());
        }
        if (ticks_left_ == 0) return finish(room, false);
        if (call_->is_congested()) {
            return call_->when_drained([self = shared_from_this(), kept = room.shared_from_this()] {
                self->schedule(kept);
            });
        }
        room.step();
        if (room.is_running()) {
            if (until_ && until_->first_match(room.moment().report)) return finish(room, true);
            if (--ticks_left_ == 0) return finish(room, false);
        }
        call_->probe();
        schedule(room.shared_from_this());
    }

private:
    void schedule(const std::shared_ptr<Room>& room) {
        room->post([self = shared_from_this(), room] {
            conclude(self->call_, [&] {
                self->proceed(*room);
                return later();
            });
        });
    }

    void finish(const Room& room, bool matched) {
        Object result;
        result.tick_and_hash(room.tick(), room.hash());
        if (until_) {
            std::vector<Event> events;
            for (const Event& event : room.moment().report.events) {
                if (matched && until_->matches(event)) events.push_back(event);
            }
            result.field("matched", matched).field("events", events);
        }
        call_->finish(result.text());
    }

    const Call call_;
    std::uint64_t ticks_left_;
    const std::optional<EventFilter> until_;
};

}  // namespace

void after_catching_up(const Call& call, Room& room, Task task) {
    Subscription* subscription = room.audience().find(*call);
    if (subscription == nullptr || subscription->phase == Subscription::Phase::live) return task();
    subscription->when_caught_up = std::move(task);
}

Answer subscribe(const Call& call, Room& room) {
    json::ObjectReader& params = call->params();
    View view;
    Tick from_tick = room.tick() + 1;
    params.optional("from_tick", from_tick);
    params.optional("events", view.events);
    params.optional("state", view.state);
    params.optional("frames", view.frames);
    params.optional("filter", view.filter);
    if (const Outcome<void> checked = check_params(call); !checked) return checked.error();
    from_tick = std::max(from_tick, room.first_tick() + 1);

    const auto subscription = room.audience().add(call, view, from_tick);
    call->attach(room.shared_from_this());
    room.subscriber_came();
    // The answer comes before the first report.
    call->finish(Object{}.field("from_tick", from_tick).field("tick", room.tick()).text());
    catch_up(room.shared_from_this(), subscription);
    return later();
}

Answer unsubscribe(const Call& call, Room& room) {
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    room.audience().remove(*call);
    room.people_changed();
    return nothing();
}

Answer world_step(const Call& call, Room& room) {
    std::optional<std::uint64_t> ticks;
    std::optional<EventFilter> until;
    call->params().optional("ticks", ticks);
    call->params().optional("until", until);
    if (const Outcome<void> params = check_params(call); !params) return params.error();
    if (const Pacing pacing = room.setup().pacing; pacing != Pacing::manual) {
        return refusal("wrong_pacing", "world '{}' has {} pacing, and only a manual one is stepped",
                       room.name(), pacing_name(pacing));
    }
    const std::uint64_t count = ticks.value_or(until ? until_ticks_default : 1);
    const auto run = std::make_shared<StepRun>(call, count, std::move(until));
    after_catching_up(call, room, [run, &room] { run->proceed(room); });
    return later();
}

}  // namespace bitstep::host
