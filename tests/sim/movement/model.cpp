#include "model.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <optional>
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

/// A cell or a collider that is in the way of a body's next pixel.
struct Obstacle {
    /// Null for a cell.
    Actor* actor = nullptr;
    bool one_way = false;
};

Rect rect_of(const Actor& actor) {
    const Collider2d& collider = *actor.collider2d;
    return {actor.position2d->x + collider.offx, actor.position2d->y + collider.offy, collider.w,
            collider.h};
}

bool is_solid(const Actor& actor) {
    return actor.collider2d && !actor.collider2d->is_trigger;
}

bool is_platform(const Actor& actor) {
    return actor.body && is_solid(actor) && (actor.collider2d->one_way || actor.body->kinematic);
}

bool is_plain_body(const Actor& actor) {
    return actor.body && is_solid(actor) && !is_platform(actor);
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
        for (Actor& actor : actors_) {
            if (actor.body) actor.body->squashed = false;
            if (actor.body && !stands_on_one_way(actor)) actor.body->drop = false;
        }
        for (const bool platforms : {true, false}) {
            for (Actor& actor : actors_) {
                if (actor.body && is_platform(actor) == platforms) move(actor);
            }
        }
        for (Actor& actor : actors_) {
            if (actor.body && !stands_on_one_way(actor)) actor.body->drop = false;
            if (actor.body) actor.body->on_ground = actor.body->vy >= 0 && is_blocked(actor, down);
            if (actor.collider2d) report(actor);
        }
        return std::move(actors_);
    }

private:
    [[nodiscard]] Glyph glyph_at(int x, int y) const {
        for (const Edge edge : solids_->open_edges) {
            if ((edge == Edge::left && x < 0) || (edge == Edge::right && x >= world_.map_width()) ||
                (edge == Edge::top && y < 0) || (edge == Edge::bottom && y >= world_.map_height()))
                return empty_glyph;
        }
        return world_.cell(x, y).value_or(solids_->wall);
    }

    void add_cells(const Rect& mover, Way way, std::vector<Obstacle>& found) const {
        const int tile = solids_->tile;
        for (int y = mover.y / tile - 2; y <= (mover.y + mover.h) / tile + 1; ++y) {
            for (int x = mover.x / tile - 2; x <= (mover.x + mover.w) / tile + 1; ++x) {
                const Glyph glyph = glyph_at(x, y);
                const bool one_way = glyph == solids_->oneway;
                if (glyph != solids_->wall && !one_way) continue;
                if (blocks({x * tile, y * tile, tile, tile}, one_way, mover, way))
                    found.push_back({nullptr, one_way});
            }
        }
    }

    std::vector<Obstacle> obstacles(const Actor& mover, Way way) {
        if (!is_solid(mover) || mover.body->kinematic) return {};
        const Rect rect = rect_of(mover);
        std::vector<Obstacle> found;
        for (Actor& other : actors_) {
            if (&other == &mover || !is_solid(other) || (is_platform(mover) && other.body))
                continue;
            const bool one_way = other.collider2d->one_way;
            if (blocks(rect_of(other), one_way, rect, way) && interact(mover, other))
                found.push_back({&other, one_way});
        }
        if (solids_) add_cells(rect, way, found);
        return found;
    }

    static Fixed speed_to_pass(const Obstacle& surface) {
        const bool sinks =
            surface.actor != nullptr && surface.actor->body && surface.actor->body->vy > 0;
        return sinks ? 1 - (-surface.actor->body->vy).floor() : 0;
    }

    static bool drops_through(const Actor& mover, const Obstacle& surface) {
        const Body& body = *mover.body;
        const bool is_too_slow = body.policy == Policy::platformer && body.max_fall > 0 &&
                                 body.max_fall < speed_to_pass(surface);
        return body.drop && surface.one_way && !is_too_slow;
    }

    std::vector<Obstacle> blockers(const Actor& mover, Way way) {
        std::vector<Obstacle> found = obstacles(mover, way);
        std::erase_if(found, [&](const Obstacle& each) { return drops_through(mover, each); });
        return found;
    }

    bool is_blocked(const Actor& mover, Way way) { return !blockers(mover, way).empty(); }

    bool stands_on_one_way(const Actor& actor) {
        return std::ranges::any_of(obstacles(actor, down), &Obstacle::one_way);
    }

    void move(Actor& actor) {
        Body& body = *actor.body;
        for (const Obstacle& surface : obstacles(actor, down)) {
            if (body.vy >= 0 && drops_through(actor, surface))
                body.vy = std::max(body.vy, speed_to_pass(surface));
        }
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
            if (is_platform(actor)) {
                move_platform(actor, way);
            } else {
                nudge(actor, way);
            }
            if (way.y != 0) actor.body->drop = false;
        }
        speed = remainder = 0;
        return true;
    }

    void move_platform(Actor& platform, Way way) {
        const bool one_way = platform.collider2d->one_way;
        std::vector<Actor*> riders;
        if (one_way || way.y >= 0) riders = riders_of(platform, way);
        std::set<Actor*> moved;
        if (!one_way) {
            for (Actor& other : actors_) {
                if (is_plain_body(other) && interact(platform, other) &&
                    blocks(rect_of(other), false, rect_of(platform), way)) {
                    can_give_way(other, way) ? shove(other, way, moved) : squash(other, way);
                }
            }
        }
        nudge(platform, way);
        for (Actor* pushed : moved) nudge(*pushed, way);
        for (Actor* rider : riders) {
            if (!is_blocked(*rider, way) && moved.insert(rider).second) nudge(*rider, way);
        }
        for (Actor& other : actors_) {
            if (!is_plain_body(other) || !other.body->drop) continue;
            for (const Obstacle& under : obstacles(other, down)) {
                const bool has_arrived =
                    under.actor == &platform ? way.y < 0 : way.y > 0 && moved.contains(&other);
                if (under.one_way && has_arrived) other.body->drop = false;
            }
        }
    }

    static bool is_pushable(const Obstacle& obstacle) {
        return obstacle.actor != nullptr && is_plain_body(*obstacle.actor);
    }

    bool can_give_way(const Actor& body, Way way) {
        return std::ranges::all_of(blockers(body, way), [&](const Obstacle& next) {
            return is_pushable(next) && can_give_way(*next.actor, way);
        });
    }

    void shove(Actor& body, Way way, std::set<Actor*>& moved) {
        if (!moved.insert(&body).second) return;
        for (const Obstacle& next : blockers(body, way)) shove(*next.actor, way, moved);
    }

    void squash(Actor& body, Way way) {
        body.body->squashed = true;
        for (const Obstacle& next : blockers(body, way)) {
            if (is_pushable(next) && !can_give_way(*next.actor, way)) squash(*next.actor, way);
        }
    }

    std::vector<Actor*> riders_of(Actor& lift, Way way) {
        std::vector<Actor*> pile{&lift};
        for (std::size_t i = 0; i < pile.size(); ++i) {
            for (Actor& other : actors_) {
                if (!is_plain_body(other)) continue;
                if (way.y < 0 && other.body->drop && pile[i]->collider2d->one_way) continue;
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
    std::optional<Solids> solids_ = world_.solids();
    std::vector<Actor> actors_;
    std::map<ActorId, std::set<ActorId>> touched_;
};

}  // namespace

std::vector<Actor> modelled_step(const World& world) {
    return Model{world}.step();
}

}  // namespace bitstep::test
