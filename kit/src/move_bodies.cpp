// Continuous collision detection for simple bodies. Every body plans its move from the same
// starting state, and only then do they all move.
#include <algorithm>

#include "body_set.hpp"
#include "slide.hpp"

namespace bitstep::kit {
namespace {

/// A body that stops short can stop the body behind it, one more in each round.
constexpr int planning_rounds_max = 32;

/// Moves a stopped body across the gap that the sweep left, so that even the smallest body, which
/// cannot be shrunk, ends inside the surface.
Vec3 into_surface(const Touch& touch) {
    return touch.depth > 0 ? Vec3{} : touch.contact.normal * (skin * -3);
}

class MovePlanner {
public:
    MovePlanner(World& world, std::span<const SimpleBody> bodies)
        : world_(world), set_(world, bodies), scenery_(set_.scenery()) {
        plans_.reserve(set_.size());
        for (std::size_t rank = 0; rank < set_.size(); ++rank) {
            const SimpleBody& body = bodies[set_.list_index(rank)];
            const bool is_free = set_.mover(rank).empty();
            plans_.push_back({.body = &body,
                              .start = world.position(body.id),
                              .motion = is_free ? body.velocity : limited(body.velocity)});
            plan_against_scenery(rank);
        }
    }

    void run() {
        for (std::size_t rank = 0; rank < plans_.size(); ++rank) find_pairs(rank);
        for (int round = 0; round < planning_rounds_max && shorten_moves(); ++round) {
        }
        for (const Plan& plan : plans_) {
            if (plan.travel != Vec3{}) world_.move_by(plan.body->id, plan.travel);
        }
    }

private:
    struct Plan {
        const SimpleBody* body;
        Vec3 start;
        /// What the body attempts, and what is left of that after scenery.
        Vec3 motion;
        Vec3 travel;
        /// The fraction of `motion` that other bodies allow in this round.
        Fixed allowed = 1;
    };

    void plan_against_scenery(std::size_t rank) {
        Plan& plan = plans_[rank];
        const Mover& mover = set_.mover(rank);
        if (mover.empty()) {
            plan.travel = plan.motion;
            return;
        }
        const Slide slid = slide(mover, plan.start, plan.motion, scenery_, body_margin);
        Vec3 end = slid.position;
        for (const Slide::Stop& stop : slid.stops) end += into_surface(stop.touch);
        for (const Slide::Stop& stop : slid.stops) {
            if (plan.body->slides && !slides_off(mover, plan, stop, end)) continue;
            end = stop.position + into_surface(stop.touch);
            break;
        }
        plan.travel = end - plan.start;
    }

    /// Whether the body meets a surface in this move and has left it by `end`. The pass would not
    /// report that hit.
    [[nodiscard]] bool slides_off(const Mover& mover, const Plan& plan, const Slide::Stop& stop,
                                  const Vec3& end) const {
        const Vec3& normal = stop.touch.contact.normal;
        const bool was_resting = dot(plan.start - stop.position, normal) < body_margin * 2 &&
                                 -dot(plan.motion, normal) < mover.thickness() / 2;
        if (was_resting) return false;
        return std::ranges::none_of(mover.overlaps(end, scenery_), [&](const Touch& touch) {
            return dot(touch.contact.normal, normal) > 0.9_fx;
        });
    }

    /// Finds the bodies that a fast body can meet. Casting twice as far finds those that come
    /// toward it, because one of every pair is the faster. Push-out is enough for slow bodies.
    void find_pairs(std::size_t rank) {
        const Plan& plan = plans_[rank];
        const Mover& mover = set_.mover(rank);
        if (mover.empty() || length(plan.motion) <= mover.thickness() / 4) return;
        for (const Vec3& path : {plan.motion, plan.travel}) {
            for (const Touch& touch :
                 mover.cast(plan.start, path, length(path) * 2, set_.bodies(), body_margin)) {
                const auto other = set_.rank_of(touch.contact.target.actor);
                if (other) pairs_.emplace_back(rank, *other);
            }
            if (plan.travel == plan.motion) break;
        }
    }

    /// Returns whether any move was shortened.
    bool shorten_moves() {
        for (const auto& [a, b] : pairs_) limit_pair(a, b);
        bool has_changed = false;
        for (std::size_t rank = 0; rank < plans_.size(); ++rank) {
            Plan& plan = plans_[rank];
            if (plan.allowed == 1) continue;
            plan.motion = scaled(limited(plan.travel), std::exchange(plan.allowed, 1), 1);
            plan_against_scenery(rank);
            has_changed = true;
        }
        return has_changed;
    }

    /// Shortens the moves of two bodies that would end too deep in each other, or pass through.
    void limit_pair(std::size_t a_rank, std::size_t b_rank) {
        Plan& a = plans_[a_rank];
        Plan& b = plans_[b_rank];
        const Vec3 relative = a.travel - b.travel;
        const Fixed depth_max = set_.mover(a_rank).thickness() / 2;
        if (length(relative) <= depth_max) return;
        const std::vector<Touch> touches = set_.mover(a_rank).cast(
            a.start, relative, length(relative), [&](ActorId id) { return id == b.body->id; },
            body_margin);
        if (touches.empty()) return;

        const Touch& touch = touches.front();
        const Vec3& normal = touch.contact.normal;
        const Fixed depth = -dot(relative - normalized(relative) * touch.distance, normal);
        if (depth <= depth_max) return;
        // Only a body that moves toward the other gives up any of its move.
        const Fixed a_closing = std::max<Fixed>(-dot(a.travel, normal), 0);
        const Fixed b_closing = std::max<Fixed>(dot(b.travel, normal), 0);
        const Fixed allowed =
            std::clamp<Fixed>(1 - (depth - skin * 2) / (a_closing + b_closing) + steps(1), 0, 1);
        if (a_closing > 0) a.allowed = std::min(a.allowed, allowed);
        if (b_closing > 0) b.allowed = std::min(b.allowed, allowed);
    }

    World& world_;
    BodySet set_;
    ActorFilter scenery_;
    /// By rank.
    std::vector<Plan> plans_;
    std::vector<std::pair<std::size_t, std::size_t>> pairs_;
};

}  // namespace

void move_bodies(World& world, std::span<const SimpleBody> bodies) {
    MovePlanner{world, bodies}.run();
}

}  // namespace bitstep::kit
