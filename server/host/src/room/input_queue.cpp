#include "room/input_queue.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "bitstep/host/settings.hpp"
#include "bitstep/internal/frame_bytes.hpp"

namespace bitstep::host {
namespace {

/// Enough for all the inputs that can wait, and as many that have applied.
constexpr std::size_t receipts_max = 2 * input_ticks_ahead_max;

std::uint64_t input_digest(const Input& input) {
    // Most inputs have no actions, and are digested without being encoded.
    const std::uint64_t held =
        internal::checksum(std::as_bytes(std::span{input.axes}), input.buttons);
    if (input.actions.empty()) return held;
    internal::ByteWriter bytes;
    internal::write_frame(bytes, {.inputs = {input}});
    return internal::checksum(bytes.view());
}

}  // namespace

Outcome<Tick> InputQueue::add(Offer offer, const InputWindow& window) {
    const std::optional<Tick> stamp = offer.stamp;
    const std::uint64_t digest = stamp ? input_digest(offer.input) : 0;
    if (stamp) {
        if (const std::optional<Tick> first = find_repeat(*stamp, digest)) return *first;
    }
    const bool has_actions = !offer.input.actions.empty();
    Outcome<Tick> tick = landing_tick(offer, window);
    if (!tick) return tick;
    if (const Outcome<void> inserted = insert(std::move(offer), *tick); !inserted) {
        return inserted.error();
    }
    if (stamp) remember({*stamp, digest, *tick, has_actions});
    return tick;
}

Outcome<Tick> InputQueue::landing_tick(const Offer& offer, const InputWindow& window) const {
    const Tick unstamped = window.lockstep && !offer.stamp ? first_gap(window.first) : window.first;
    const Tick tick = offer.stamp.value_or(unstamped);
    if (tick > window.last) {
        return refusal("too_early", "tick {} is past the limit of {} ticks ahead, which is tick {}",
                       tick, input_ticks_ahead_max, window.last);
    }
    if (tick < window.first && window.lockstep) {
        return refusal("too_late", "tick {} has closed: the first that is open to this seat is {}",
                       tick, window.first);
    }
    return std::max(tick, window.first);
}

Outcome<void> InputQueue::insert(Offer offer, Tick tick) {
    Waiting entry{.tick = tick,
                  .bytes = offer.bytes,
                  .tick_bytes = offer.bytes,
                  .tick_actions = offer.input.actions.size()};
    const auto place = std::ranges::upper_bound(waiting_, tick, {}, &Waiting::tick);
    const bool follows_another = place != waiting_.begin() && std::prev(place)->tick == tick;
    if (follows_another) {
        entry.tick_bytes += std::prev(place)->tick_bytes;
        entry.tick_actions += std::prev(place)->tick_actions;
    }
    if (entry.tick_actions > actions_max) {
        return refusal("limit", "a seat has a limit of {} actions a tick", actions_max);
    }
    if (entry.tick_bytes > tick_input_bytes_max ||
        waiting_bytes_ + entry.bytes > queued_input_bytes_max) {
        // Refusing it would leave a stale input held.
        if (follows_another && offer.input.actions.empty()) {
            std::prev(place)->absorb(std::move(offer.input));
            return {};
        }
        return refusal("limit", "a seat's input has a limit of {} bytes a tick and {} in all",
                       tick_input_bytes_max, queued_input_bytes_max);
    }
    entry.input = std::move(offer.input);
    waiting_bytes_ += entry.bytes;
    // Inserting into an empty deque would grow it at the front, which allocates every time.
    if (place == waiting_.end()) {
        waiting_.push_back(std::move(entry));
    } else {
        waiting_.insert(place, std::move(entry));
    }
    return {};
}

void InputQueue::Waiting::absorb(Input later) {
    const std::uint32_t held = overflow ? overflow->latest.buttons : input.buttons;
    const std::uint32_t presses = (overflow ? overflow->presses : 0) | (later.buttons & ~held);
    overflow = Overflow{std::move(later), presses};
}

void InputQueue::Waiting::move_to(std::vector<Input>& inputs) {
    inputs.push_back(std::move(input));
    if (!overflow) return;
    const Input& latest = overflow->latest;
    if (const std::uint32_t presses = overflow->presses; presses != 0) {
        // A button must be up before it counts as pressed.
        inputs.push_back({latest.seat, latest.buttons & ~presses, latest.axes});
        inputs.push_back({latest.seat, latest.buttons | presses, latest.axes});
    }
    inputs.push_back(latest);
}

Tick InputQueue::first_gap(Tick tick) const {
    for (const Waiting& entry : waiting_) {
        if (entry.tick == tick) ++tick;
    }
    return tick;
}

void InputQueue::fill(Frame& frame) {
    while (covers(frame.tick)) {
        waiting_bytes_ -= waiting_.front().bytes;
        waiting_.front().move_to(frame.inputs);
        waiting_.pop_front();
    }
}

std::optional<Tick> InputQueue::find_repeat(Tick stamp, std::uint64_t digest) const {
    if (stamp > highest_stamp_) return std::nullopt;
    for (const Receipt& receipt : receipts_) {
        if (receipt.stamp == stamp && receipt.digest == digest) return receipt.tick;
    }
    return std::nullopt;
}

void InputQueue::remember(const Receipt& receipt) {
    // A player may go back to what it held before, so such an input is news again.
    if (receipt.stamp <= highest_stamp_) {
        std::erase_if(receipts_, [&receipt](const Receipt& earlier) {
            return earlier.stamp == receipt.stamp && !earlier.has_actions;
        });
    }
    if (receipts_.size() == receipts_max) receipts_.pop_front();
    receipts_.push_back(receipt);
    highest_stamp_ = std::max(highest_stamp_, receipt.stamp);
}

}  // namespace bitstep::host
