#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bitstep/movement/components.hpp"
#include "slot.hpp"

namespace bitstep {

/// The 2D components of one actor. With a body or a collider it also has a position.
struct Planar {
    std::optional<Point> position2d;
    std::optional<Body> body;
    std::optional<Collider2d> collider2d;
};

namespace movement {

/// An actor as the plane knows it.
struct Thing {
    ActorId id = ActorId::none;
    bool alive = false;
    /// Whether it is on this step's list of changes.
    bool changed = false;
    Planar parts;

    [[nodiscard]] bool moves() const { return alive && parts.body; }
};

/// The things by slot, and which of them the current step has changed.
class Things {
public:
    [[nodiscard]] std::size_t size() const { return things_.size(); }
    void resize(std::size_t count) { things_.resize(count); }
    [[nodiscard]] Thing& operator[](Slot slot) { return things_[slot]; }
    [[nodiscard]] const Thing& operator[](Slot slot) const { return things_[slot]; }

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
    std::vector<Slot> changes_;
};

}  // namespace movement

}  // namespace bitstep
