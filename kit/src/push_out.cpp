// A position solver: symmetric Gauss-Seidel over pairs of bodies, with shock propagation. A body
// that scenery blocks gives no way, and so in turn blocks the bodies that press on it.
#include <algorithm>

#include "body_set.hpp"
#include "depenetrate.hpp"
#include "planes.hpp"
#include "slide.hpp"

namespace bitstep::kit {
namespace {

constexpr int solver_rounds_max = 16;
/// The most neighbours that push a body in one round.
constexpr std::size_t neighbours_max = 8;
/// No new round starts after this many overlaps a body, which bounds the cost of a dense heap.
constexpr std::size_t overlaps_per_body = 128;

/// The depth that is left between a body and the body that supports it. The two fall together, so
/// without it the pass would report no hit between them.
constexpr Fixed slop = steps(4);

/// A body that can follow less than this fraction of a push counts as blocked.
constexpr Fixed mobility_min = Fixed::ratio(1, 16);

class PushOutSolver {
public:
    PushOutSolver(World& world, std::span<SimpleBody> bodies)
        : world_(world), set_(world, bodies), scenery_(set_.scenery()), states_(set_.size()) {
        for (std::size_t rank = 0; rank < set_.size(); ++rank) {
            states_[rank].body = &bodies[set_.list_index(rank)];
        }
    }

    void run() {
        const std::size_t count = states_.size();
        for (std::size_t rank = 0; rank < count; ++rank) displace(rank, {});
        for (int round = 0; round < solver_rounds_max; ++round) {
            for (std::size_t i = 0; i < count; ++i) visit(round % 2 == 0 ? i : count - 1 - i);
            if (overlaps_seen_ > overlaps_per_body * count) break;
        }
        for (const State& state : states_) {
            Vec3& velocity = state.body->velocity;
            const Vec3 stopped = state.contacts.clip(velocity);
            velocity = stopped + (stopped - velocity) * state.body->restitution;
        }
    }

private:
    struct State {
        SimpleBody* body = nullptr;
        /// Every surface that pushed the body, and those of them that cannot give way.
        Planes contacts;
        Planes supports;
        /// Scenery leaves the body no room to move.
        bool is_stuck = false;
        bool needs_visit = true;
    };

    /// Moves a body as far as scenery allows, and leaves it outside scenery if that is possible.
    void displace(std::size_t rank, const Vec3& motion) {
        State& state = states_[rank];
        const Mover& mover = set_.mover(rank);
        const Vec3 start = world_.position(state.body->id);
        const Vec3 target = length(motion) < size_min
                                ? start + motion
                                : slide(mover, start, motion, scenery_, body_margin).position;
        const Depenetration freed = depenetrate(mover, target, scenery_);
        for (const Contact& contact : freed.contacts) {
            state.contacts.add(contact.normal);
            state.supports.add(contact.normal);
        }
        state.is_stuck = freed.depth_left > 0;
        state.needs_visit = true;
        if (!state.is_stuck && freed.position != start) {
            world_.set_position(state.body->id, freed.position);
        }
    }

    /// Each pair is solved from its upper body, deepest first. So the buried edges in a row of
    /// bodies do not push a body that slides over them.
    void visit(std::size_t rank) {
        if (!std::exchange(states_[rank].needs_visit, false)) return;
        const Mover& mover = set_.mover(rank);
        const ActorId id = states_[rank].body->id;
        const std::vector<Touch> overlaps = mover.overlaps(world_.position(id), set_.bodies());
        overlaps_seen_ += overlaps.size();
        std::size_t solved = 0;
        for (const Touch& touch : overlaps) {
            const std::size_t other = set_.rank_of(touch.contact.target.actor).value_or(rank);
            if (other > rank) {
                states_[other].needs_visit |= touch.depth > slop;
            } else if (solved++ < neighbours_max) {
                const std::optional<Manifold> left =
                    contact(mover.shape(touch.part, world_.position(id)), touch.other);
                if (left) separate(rank, other, -left->normal, left->depth);
            }
        }
    }

    /// The motion of a body for a unit push along `normal`, or zero if it is blocked.
    [[nodiscard]] Vec3 give_of(std::size_t rank, const Vec3& normal) const {
        const Vec3 give = states_[rank].supports.clip(normal);
        return states_[rank].is_stuck || dot(give, normal) < mobility_min ? Vec3{} : give;
    }

    /// `normal` points from `b` toward `a`.
    void separate(std::size_t a, std::size_t b, const Vec3& normal, Fixed depth) {
        const Vec3 a_give = give_of(a, normal);
        const Vec3 b_give = give_of(b, -normal);
        const bool is_supported = a_give == Vec3{} || b_give == Vec3{};
        if (!is_supported && depth <= slop) return;
        states_[a].contacts.add(normal);
        states_[b].contacts.add(-normal);
        if (b_give == Vec3{}) states_[a].supports.add(normal);
        if (a_give == Vec3{}) states_[b].supports.add(-normal);
        if (depth <= slop) return;

        const Fixed push = (is_supported ? depth - slop : depth) / dot(a_give - b_give, normal);
        if (a_give != Vec3{}) displace(a, a_give * push);
        if (b_give != Vec3{}) displace(b, b_give * push);
    }

    World& world_;
    BodySet set_;
    ActorFilter scenery_;
    /// By rank.
    std::vector<State> states_;
    std::size_t overlaps_seen_ = 0;
};

}  // namespace

void push_out(World& world, std::span<SimpleBody> bodies) {
    PushOutSolver{world, bodies}.run();
}

}  // namespace bitstep::kit
