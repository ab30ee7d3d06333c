#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bitstep/movement/components.hpp"
#include "slot.hpp"

namespace bitstep::movement {

/// What every step reads and writes of an actor, packed small: its position and its `Body`, by
/// axis and as raw Q16.16.
struct Thing {
    ActorId id = ActorId::none;
    std::array<std::int32_t, 2> position{};
    std::array<std::int32_t, 2> speed{};
    std::array<std::int32_t, 2> remainder{};
    std::int32_t gravity = 0;
    std::int32_t max_fall = 0;
    Policy policy = Policy::platformer;
    bool on_ground = false;
    bool hit_wall = false;
    bool hit_ceiling = false;

    bool alive = false;
    bool has_position = false;
    bool has_body = false;
    /// Whether it is on this step's list of changes, and on its list of grounds to look for.
    bool changed = false;
    bool ground_due = false;

    [[nodiscard]] bool moves() const { return alive && has_body; }
};

/// The things and their colliders by slot, and which of them the current step has changed.
class Things {
public:
    [[nodiscard]] std::size_t size() const { return things_.size(); }
    void resize(std::size_t count) {
        things_.resize(count);
        colliders_.resize(count);
    }
    [[nodiscard]] Thing& operator[](Slot slot) { return things_[slot]; }
    [[nodiscard]] const Thing& operator[](Slot slot) const { return things_[slot]; }
    [[nodiscard]] std::optional<Collider2d>& collider(Slot slot) { return colliders_[slot]; }
    [[nodiscard]] const std::optional<Collider2d>& collider(Slot slot) const {
        return colliders_[slot];
    }

    void begin_step() { changes_.clear(); }
    void mark_changed(Slot slot) {
        if (things_[slot].changed) return;
        things_[slot].changed = true;
        changes_.push_back(slot);
    }
    std::span<const Slot> end_step() {
        for (const Slot slot : changes_) things_[slot].changed = false;
        return changes_;
    }

private:
    std::vector<Thing> things_;
    std::vector<std::optional<Collider2d>> colliders_;
    std::vector<Slot> changes_;
};

}  // namespace bitstep::movement
