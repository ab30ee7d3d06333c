#include "outbox.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace bitstep::peer {

std::size_t Outbox::actions_pending() const {
    std::size_t count = wanted_.actions.size();
    for (const Sent& each : sent_) count += each.input.actions.size();
    return count;
}

Status Outbox::set(const Input& input) {
    // After a stall they may all land on one tick, so that tick's limit is theirs too.
    if (!input.actions.empty() && actions_pending() + input.actions.size() > actions_max) {
        return Error{"at most " + std::to_string(actions_max) + " actions can be pending",
                     "/actions"};
    }
    touched_ |= input.buttons & ~wanted_.buttons;
    wanted_.buttons = input.buttons;
    wanted_.axes = input.axes;
    wanted_.actions.insert(wanted_.actions.end(), input.actions.begin(), input.actions.end());
    return {};
}

bool Outbox::has_news() const {
    return !held_ || !wanted_.actions.empty() || held_->axes != wanted_.axes ||
           held_->buttons != (wanted_.buttons | touched_);
}

Input Outbox::take(Seat seat, Tick tick) {
    Input input{seat, wanted_.buttons | std::exchange(touched_, 0), wanted_.axes};
    held_ = input;
    input.actions = std::exchange(wanted_.actions, {});
    sent_.push_back({tick, input});
    return input;
}

void Outbox::strike(const Frame& frame) {
    for (const Input& applied : frame.inputs) strike(applied, frame.tick);
}

void Outbox::strike(const Input& applied, Tick tick) {
    if (sent_.empty() || sent_.front().input.seat != applied.seat) return;
    auto found = sent_.begin();
    while (found != sent_.end() && found->tick <= tick && found->input != applied) ++found;
    if (found == sent_.end() || found->tick > tick) return;

    // Inputs apply in order, so earlier ones were refused. Only an action proves that, though: a
    // plain input may be that of whoever had the seat before.
    std::vector<Action> skipped;
    for (auto each = sent_.begin(); each != found; ++each) {
        skipped.insert(skipped.end(), each->input.actions.begin(), each->input.actions.end());
    }
    if (!skipped.empty() && applied.actions.empty()) {
        sent_.erase(found);
        return;
    }
    sent_.erase(sent_.begin(), found + 1);
    lose(skipped, ActionLoss::dropped);
}

void Outbox::refused(Tick tick) {
    held_.reset();
    const auto found = std::ranges::find(sent_, tick, &Sent::tick);
    if (found == sent_.end()) return;
    const std::vector<Action> actions = std::move(found->input.actions);
    sent_.erase(found);
    lose(actions, ActionLoss::dropped);
}

void Outbox::take_back(std::size_t queued) {
    held_.reset();
    for (; sent_.size() > queued; sent_.pop_back()) {
        const Input& input = sent_.back().input;
        touched_ |= input.buttons;
        wanted_.actions.insert(wanted_.actions.begin(), input.actions.begin(), input.actions.end());
    }
}

void Outbox::give_up(ActionLoss loss) {
    held_.reset();
    const std::vector<Action> unsent = std::exchange(wanted_.actions, {});
    for (const Sent& each : std::exchange(sent_, {})) lose(each.input.actions, loss);
    lose(unsent, ActionLoss::dropped);
}

void Outbox::lose(const std::vector<Action>& actions, ActionLoss loss) {
    actions_lost_ += actions.size();
    for (const Action& action : actions) listener_->on_action_lost(action, loss);
}

void Outbox::guess(Frame& frame, Tick first) const {
    for (const Sent& each : sent_) {
        if (std::max(each.tick, first) == frame.tick) frame.inputs.push_back(each.input);
    }
}

}  // namespace bitstep::peer
