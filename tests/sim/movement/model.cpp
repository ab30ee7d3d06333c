#include "model.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <set>
#include <tuple>

#include "bitstep/limits.hpp"

namespace bitstep::test {
namespace {

/// One pixel along one axis.
struct Way {
    int x = 0;
    int y = 0;
};

constexpr Way down{0, 1};

Rect rect_of(const Actor& actor) {
    const Collider2d& collider = *actor.collider2d;
    return {actor.position2d->x + collider.offx, actor.position2d->y + collider.offy, collider.w,
            collider.h};
}

bool is_solid(const Actor& actor) {
    return actor.collider2d && !actor.collider2d->is_trigger;
}

bool is_lift(const Actor& actor) {
    return actor.body && is_solid(actor) && actor.collider2d->one_way;
}

bool interact(const Actor& a, const Actor& b) {
    const auto sees = [](const Collider2d& one, const Collider2d& other) {
        return one.mask == 0 || other.layer == 0 || (one.mask & other.layer) != 0;
    };
    return sees(*a.collider2d, *b.collider2d) && sees(*b.collider2d, *a.collider2d);
}

bool blocks(const Rect& solid, bool one_way, const Rect& mover, Way way) {
    const Rect next{mover.x + way.x, mover.y + way.y, mover.w, mover.h};
    if (!overlaps(solid, next)) return false;
    if (one_way) return way.y > 0 && mover.y + mover.h == solid.y;
    const int right = 2 * (solid.x - mover.x) + solid.w - mover.w;
    const int below = 2 * (solid.y - mover.y) + solid.h - mover.h;
    return right * way.x + below * way.y > 0;
}

class Model {
public:
    explicit Model(const World& world) : world_(world) {
        for (const ActorId id : world.actors()) {
            if (world.alive(id)) actors_.push_back(*world.actor(id));
        }
    }

    std::vector<Actor> step() && {
        for (const Actor& actor : actors_) note_touches(actor);
        for (const bool lifts : {true, false}) {
            for (Actor& actor : actors_) {
                if (actor.body && is_lift(actor) == lifts) move(actor);
            }
        }
        for (Actor& actor : actors_) {
            if (actor.body) actor.body->on_ground = actor.body->vy >= 0 && is_blocked(actor, down);
            if (actor.collider2d) report(actor);
        }
        return std::move(actors_);
    }

private:
    [[nodiscard]] bool cell_blocks(const Rect& mover, Way way) const {
        if (!world_.solids()) return false;
        const Solids solids = *world_.solids();
        const int tile = solids.tile;
        for (int y = mover.y / tile - 2; y <= (mover.y + mover.h) / tile + 1; ++y) {
            for (int x = mover.x / tile - 2; x <= (mover.x + mover.w) / tile + 1; ++x) {
                const Glyph glyph = world_.cell(x, y).value_or(solids.wall);
                if (glyph != solids.wall && glyph != solids.oneway) continue;
                if (blocks({x * tile, y * tile, tile, tile}, glyph != solids.wall, mover, way))
                    return true;
            }
        }
        return false;
    }

    [[nodiscard]] bool is_blocked(const Actor& mover, Way way) const {
        if (!is_solid(mover)) return false;
        const Rect rect = rect_of(mover);
        for (const Actor& other : actors_) {
            if (&other == &mover || !is_solid(other) || (is_lift(mover) && other.body)) continue;
            if (blocks(rect_of(other), other.collider2d->one_way, rect, way) &&
                interact(mover, other))
                return true;
        }
        return cell_blocks(rect, way);
    }

    void move(Actor& actor) {
        Body& body = *actor.body;
        if (body.policy == Policy::platformer) {
            body.vy = std::clamp(body.vy + body.gravity, -body_speed_max, body_speed_max);
            if (body.max_fall > 0) body.vy = std::min(body.vy, body.max_fall);
        }
        const int sign_y = body.vy > 0 ? 1 : -1;
        body.hit_wall = travel(actor, {body.vx > 0 ? 1 : -1, 0}, body.vx, body.rx);
        body.hit_ceiling = travel(actor, {0, sign_y}, body.vy, body.ry) && sign_y < 0;
    }

    bool travel(Actor& actor, Way way, Fixed& speed, Fixed& remainder) {
        if (speed == 0) return false;
        remainder += speed;
        while (!is_blocked(actor, way)) {
            if (abs(remainder) < 1) return false;
            remainder -= way.x + way.y;
            const std::vector<Actor*> riders =
                is_lift(actor) ? riders_of(actor, way) : std::vector<Actor*>{};
            nudge(actor, way);
            for (Actor* rider : riders) {
                if (!is_blocked(*rider, way)) nudge(*rider, way);
            }
        }
        speed = remainder = 0;
        return true;
    }

    std::vector<Actor*> riders_of(Actor& lift, Way way) {
        std::vector<Actor*> pile{&lift};
        for (std::size_t i = 0; i < pile.size(); ++i) {
            for (Actor& other : actors_) {
                if (!other.body || !is_solid(other) || is_lift(other)) continue;
                const bool stands = blocks(rect_of(*pile[i]), true, rect_of(other), down);
                if (stands && interact(other, *pile[i]) && (way.y < 0 || other.body->vy >= 0) &&
                    std::ranges::count(pile, &other) == 0) {
                    pile.push_back(&other);
                }
            }
        }
        pile.erase(pile.begin());
        std::ranges::sort(pile, {}, [way](const Actor* rider) {
            const Rect r = rect_of(*rider);
            const int lead =
                (r.x + (way.x > 0 ? r.w : 0)) * way.x + (r.y + (way.y > 0 ? r.h : 0)) * way.y;
            return std::tuple{-lead, rider->id};
        });
        return pile;
    }

    void nudge(Actor& actor, Way way) {
        actor.position2d->x += way.x;
        actor.position2d->y += way.y;
        note_touches(actor);
    }

    static bool holds(const Actor& trigger, const Actor& other) {
        return trigger.collider2d && trigger.collider2d->is_trigger && is_solid(other) &&
               overlaps(rect_of(trigger), rect_of(other)) && interact(trigger, other);
    }

    void note_touches(const Actor& actor) {
        for (const Actor& other : actors_) {
            if (holds(actor, other)) touched_[actor.id].insert(other.id);
            if (holds(other, actor)) touched_[other.id].insert(actor.id);
        }
    }

    void report(Actor& actor) {
        const std::set before(actor.occupants.begin(), actor.occupants.end());
        const std::set<ActorId>& touched = touched_[actor.id];
        std::vector<ActorId>& now = actor.occupants;
        now.clear();
        for (const Actor& other : actors_) {
            if (holds(actor, other)) now.push_back(other.id);
        }
        const auto first_new =
            std::ranges::find_if(touched, [&](ActorId id) { return !before.contains(id); });
        Collider2d& outputs = *actor.collider2d;
        outputs.entered = first_new != touched.end();
        outputs.exited =
            !std::ranges::includes(now, before) || !std::ranges::includes(now, touched);
        outputs.hit = now.empty() ? ActorId::none : now.front();
        if (outputs.entered) outputs.hit = *first_new;
    }

    const World& world_;
    std::vector<Actor> actors_;
    std::map<ActorId, std::set<ActorId>> touched_;
};

}  // namespace

std::vector<Actor> modelled_step(const World& world) {
    return Model{world}.step();
}

}  // namespace bitstep::test
