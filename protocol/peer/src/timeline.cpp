#include "timeline.hpp"

#include <algorithm>
#include <utility>

namespace bitstep::peer {

void Timeline::load(World world) {
    abandon_prediction();
    confirmed_ = std::move(world);
    listener_->on_snapshot(*confirmed_);
}

bool Timeline::confirm(const Frame& frame, std::uint64_t hash) {
    if (!confirmed_->step(frame) || confirmed_->hash() != hash) {
        abandon_prediction();
        return false;
    }
    faulted_ = false;
    // Equal hashes, not equal frames: other seats repeat their held inputs all the time.
    if (!guessed_hashes_.empty() && guessed_hashes_.front() == hash) {
        guessed_hashes_.pop_front();
    } else {
        if (!guessed_hashes_.empty()) ++rollbacks_;
        guessed_hashes_.clear();
        on_track_ = false;
    }
    events_.confirm(confirmed_->report());
    listener_->on_tick(*confirmed_, frame);
    return true;
}

void Timeline::predict(Tick tick, const Guess& guess) {
    // What a player has seen never runs backwards, even if the round trip shrinks.
    furthest_ = std::max(furthest_, tick);
    if (faulted_ || furthest_ <= confirmed_->tick()) return;
    if (!std::exchange(on_track_, true)) predicted_ = *confirmed_;
    while (predicted_->tick() < furthest_) {
        if (!predicted_->step(guess(predicted_->tick() + 1))) {
            // The real frames may well not fault, so the next of them gives another chance.
            abandon_prediction();
            faulted_ = true;
            return;
        }
        guessed_hashes_.push_back(predicted_->hash());
        events_.predict(predicted_->report());
    }
}

void Timeline::abandon_prediction() {
    guessed_hashes_.clear();
    furthest_ = 0;
    on_track_ = false;
    events_.revoke_all();
}

void Timeline::close() {
    abandon_prediction();
    events_.confirm(confirmed_->closing_report());
}

}  // namespace bitstep::peer
