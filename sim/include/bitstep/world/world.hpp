#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "bitstep/collision/query.hpp"
#include "bitstep/world/game.hpp"
#include "bitstep/world/scene.hpp"

namespace bitstep {

/// All the state of one simulation. It is a pure function of its start and its frames.
///
/// A copy is cheap and independent. Even const calls refresh caches, so only one thread may use
/// a world at a time. For an id that the world does not hold, reads give defaults and writes do
/// nothing. Values that game code writes saturate at the limits.
class World {
public:
    /// Loads a scene as tick 0. An error names the place in the scene.
    static Result<World> create(const Game& game, const Scene& scene);
    /// The same, with the game that the scene names, in its pinned or else its highest version.
    static Result<World> create(const Games& known, const Scene& scene);

    World(const World& other);
    World(World&& other) noexcept;
    /// Reuses this world's memory, which makes it the fast way to roll back.
    World& operator=(const World& other);
    World& operator=(World&& other) noexcept;
    ~World();

    // Stepping

    /// Runs one tick. A frame for another tick, or one that fails `check`, is refused and changes
    /// nothing. If the tick faults, `fault` says why, the tick does not count and no further step
    /// runs. The actors keep the half-finished changes, so step an earlier copy forward to see the
    /// last complete tick. Running out of memory also faults the world, and throws
    /// `std::bad_alloc`.
    Status step(const Frame& frame = {});
    /// The report of the last step, which the next one overwrites. A copy of the world starts with
    /// an empty one.
    [[nodiscard]] const Report& report() const;
    /// The final report if the world closed now: an end for every open overlap, and the events that
    /// their handlers raise. The handlers run on a copy.
    [[nodiscard]] Report closing_report() const;

    /// The hash of the whole state. Its cost depends only on what changed since the last call.
    [[nodiscard]] std::uint64_t hash() const;
    /// The same hash, recomputed without the cache.
    [[nodiscard]] std::uint64_t hash_from_scratch() const;

    // The world as a whole

    [[nodiscard]] const Game& game() const;
    [[nodiscard]] std::uint32_t rules() const;
    /// The last completed tick or, inside a hook, the running tick.
    [[nodiscard]] Tick tick() const;
    /// How many of the ticks were not paused.
    [[nodiscard]] std::uint64_t time() const;
    [[nodiscard]] std::uint32_t tick_rate() const;

    [[nodiscard]] bool paused() const;
    /// A call before the actors' ticks applies to this tick. A later call applies from the next.
    void set_paused(bool paused);

    /// The cause of the world's fault, or empty. It is for people, and its wording is not hashed.
    [[nodiscard]] const Text& fault() const;
    /// Faults the world. The first cause stays.
    void fail(const Text& cause);

    [[nodiscard]] const std::optional<Values>& result() const;
    /// Declares the match over, which lets a host close the world. The first result stays.
    void finish(Values result);

    /// Adds a `game` event to this tick's report. Outside a tick it does nothing.
    void raise(Text name, Values data = {});

    /// Draws from the world's generator, with both ends included.
    std::int64_t random_integer(std::int64_t low, std::int64_t high);
    Fixed random_fixed(Fixed low, Fixed high);

    /// Fires `timer` after that many unpaused ticks, and at least one.
    void start_timer(std::uint32_t ticks, Timer timer);
    /// Cancels every timer that has this name and this actor.
    void cancel_timers(const Text& name, ActorId actor = ActorId::none);
    /// The unpaused ticks until the first such timer fires, if there is one.
    [[nodiscard]] std::optional<std::uint64_t> timer_left(const Text& name,
                                                          ActorId actor = ActorId::none) const;

    /// The seats that have joined and not left, in ascending order.
    [[nodiscard]] std::vector<Seat> seats() const;
    /// The buttons and axes that a seat holds.
    [[nodiscard]] Input held_input(Seat seat) const;

    // Actors

    /// The template of that kind, or null.
    [[nodiscard]] const ActorPatch* template_of(const Text& kind) const;
    /// Adds an actor, based on the template of its kind if there is one. It collides at once and
    /// first ticks in the next step. An actor that cannot be spawned faults the world.
    ActorId spawn(const ActorPatch& actor);
    /// Changes any fields of an actor, as the `set` command does.
    void change(ActorId id, const ActorPatch& patch);
    /// Takes an actor out of movement, collision and queries. It can be read until it is removed.
    void destroy(ActorId id);

    [[nodiscard]] bool exists(ActorId id) const;
    /// Whether it exists and is not destroyed.
    [[nodiscard]] bool alive(ActorId id) const;
    [[nodiscard]] std::size_t actor_count() const;
    /// Every actor that exists, by ascending id.
    [[nodiscard]] std::vector<ActorId> actors() const;
    /// The lowest id of a living actor with that name. It scans every actor, so store the result.
    [[nodiscard]] ActorId find(const Text& name) const;
    [[nodiscard]] std::optional<Actor> actor(ActorId id) const;
    [[nodiscard]] Text name(ActorId id) const;
    [[nodiscard]] Text kind(ActorId id) const;

    // Variables

    template <class T>
    [[nodiscard]] T get(const WorldVar<T>& var) const {
        return var.unwrap(read(Scope::world, 0, var.key_));
    }
    template <class T>
    [[nodiscard]] T get(Seat seat, const SeatVar<T>& var) const {
        return var.unwrap(read(Scope::seat, seat, var.key_));
    }
    template <class T>
    [[nodiscard]] T get(ActorId id, const ActorVar<T>& var) const {
        return var.unwrap(read(Scope::actor, number(id), var.key_));
    }

    template <class T>
    void set(const WorldVar<T>& var, const std::type_identity_t<T>& value) {
        write(Scope::world, 0, var.key_, var.wrap(value));
    }
    template <class T>
    void set(Seat seat, const SeatVar<T>& var, const std::type_identity_t<T>& value) {
        write(Scope::seat, seat, var.key_, var.wrap(value));
    }
    template <class T>
    void set(ActorId id, const ActorVar<T>& var, const std::type_identity_t<T>& value) {
        write(Scope::actor, number(id), var.key_, var.wrap(value));
    }

    template <class T>
    [[nodiscard]] bool has(const WorldVar<T>& var) const {
        return read(Scope::world, 0, var.key_) != nullptr;
    }
    template <class T>
    [[nodiscard]] bool has(Seat seat, const SeatVar<T>& var) const {
        return read(Scope::seat, seat, var.key_) != nullptr;
    }
    template <class T>
    [[nodiscard]] bool has(ActorId id, const ActorVar<T>& var) const {
        return read(Scope::actor, number(id), var.key_) != nullptr;
    }

    template <class T>
    void unset(const WorldVar<T>& var) {
        write(Scope::world, 0, var.key_, {});
    }
    template <class T>
    void unset(Seat seat, const SeatVar<T>& var) {
        write(Scope::seat, seat, var.key_, {});
    }
    template <class T>
    void unset(ActorId id, const ActorVar<T>& var) {
        write(Scope::actor, number(id), var.key_, {});
    }

    // List variables, one item at a time. Unlike `get` and `set`, these never copy the list.

    template <class T>
    [[nodiscard]] std::int64_t list_size(const WorldVar<std::vector<T>>& list) const {
        return list.size_of(read(Scope::world, 0, list.key_));
    }
    template <class T>
    [[nodiscard]] std::int64_t list_size(Seat seat, const SeatVar<std::vector<T>>& list) const {
        return list.size_of(read(Scope::seat, seat, list.key_));
    }
    template <class T>
    [[nodiscard]] std::int64_t list_size(ActorId id, const ActorVar<std::vector<T>>& list) const {
        return list.size_of(read(Scope::actor, number(id), list.key_));
    }

    /// Returns nothing if `index` is outside the list.
    template <class T>
    [[nodiscard]] std::optional<T> get_item(const WorldVar<std::vector<T>>& list,
                                            std::int64_t index) const {
        return list.item_of(read(Scope::world, 0, list.key_), index);
    }
    template <class T>
    [[nodiscard]] std::optional<T> get_item(Seat seat, const SeatVar<std::vector<T>>& list,
                                            std::int64_t index) const {
        return list.item_of(read(Scope::seat, seat, list.key_), index);
    }
    template <class T>
    [[nodiscard]] std::optional<T> get_item(ActorId id, const ActorVar<std::vector<T>>& list,
                                            std::int64_t index) const {
        return list.item_of(read(Scope::actor, number(id), list.key_), index);
    }

    /// Faults the world if `index` is outside the list.
    template <class T>
    void set_item(const WorldVar<std::vector<T>>& list, std::int64_t index,
                  const std::type_identity_t<T>& item) {
        put_item(0, list, index, item);
    }
    template <class T>
    void set_item(Seat seat, const SeatVar<std::vector<T>>& list, std::int64_t index,
                  const std::type_identity_t<T>& item) {
        put_item(seat, list, index, item);
    }
    template <class T>
    void set_item(ActorId id, const ActorVar<std::vector<T>>& list, std::int64_t index,
                  const std::type_identity_t<T>& item) {
        put_item(number(id), list, index, item);
    }

    template <class T>
    void append(const WorldVar<std::vector<T>>& list, const std::type_identity_t<T>& item) {
        put_item(0, list, std::nullopt, item);
    }
    template <class T>
    void append(Seat seat, const SeatVar<std::vector<T>>& list,
                const std::type_identity_t<T>& item) {
        put_item(seat, list, std::nullopt, item);
    }
    template <class T>
    void append(ActorId id, const ActorVar<std::vector<T>>& list,
                const std::type_identity_t<T>& item) {
        put_item(number(id), list, std::nullopt, item);
    }

    /// The living actors that have the variable set, by ascending id.
    template <class T>
    [[nodiscard]] std::vector<ActorId> actors_with(const ActorVar<T>& var) const {
        std::vector<ActorId> ids;
        for_each_with(var, [&ids](ActorId id) { ids.push_back(id); });
        return ids;
    }
    /// Visits the same actors without allocating. `visit` may change the world.
    template <class T, class Visit>
    void for_each_with(const ActorVar<T>& var, Visit visit) const {
        visit_holders(var.key_, std::ref(visit));
    }

    /// The variables that are set, by name.
    [[nodiscard]] Values vars() const;
    [[nodiscard]] Values seat_vars(Seat seat) const;

    // 3D

    [[nodiscard]] Vec3 position(ActorId id) const;
    [[nodiscard]] Quat rotation(ActorId id) const;
    [[nodiscard]] Vec3 scale(ActorId id) const;
    void set_position(ActorId id, const Vec3& position);
    void set_rotation(ActorId id, const Quat& rotation);
    void set_pose(ActorId id, const Vec3& position, const Quat& rotation);
    void set_scale(ActorId id, const Vec3& scale);
    void move_by(ActorId id, const Vec3& step);

    [[nodiscard]] std::uint32_t collider_count(ActorId id) const;
    [[nodiscard]] std::optional<Collider> collider(ActorId id, std::uint32_t index) const;
    /// A collider's shape in world space, at its scaled size.
    [[nodiscard]] std::optional<PlacedShape> placed(ActorId id, std::uint32_t index) const;
    /// Replaces a collider, or adds one if `index` is the count. Indices never shift, so a
    /// collider is disabled instead of removed.
    void set_collider(ActorId id, std::uint32_t index, const Collider& collider);
    void set_collider_enabled(ActorId id, std::uint32_t index, bool enabled);

    /// The overlaps that have begun and not ended, in the order of reports.
    [[nodiscard]] std::vector<Pair> overlaps() const;
    /// The pair's current manifold, which includes the moves of earlier handlers.
    [[nodiscard]] std::optional<Manifold> contact(const Pair& pair) const;
    /// For each collider of `a` with each of `b`, what a pass would make of them now, and why.
    /// If both have a 2D collider, that pair comes last.
    [[nodiscard]] Result<std::vector<PairExplanation>> explain_pair(ActorId a, ActorId b) const;

    // Queries see the colliders as they stand at the call, and raise no events.

    /// Every collider that the shape penetrates, by actor and collider.
    [[nodiscard]] std::vector<ShapeHit> query_shape(const PlacedShape& shape,
                                                    const QueryFilter& filter = {}) const;
    /// The nearest hit. Ties go to the lower actor and collider.
    [[nodiscard]] std::optional<RayHit> query_ray(const Ray& ray,
                                                  const QueryFilter& filter = {}) const;
    /// The nearest hit on each collider, by distance, actor and collider.
    [[nodiscard]] std::vector<RayHit> query_ray_all(const Ray& ray,
                                                    const QueryFilter& filter = {}) const;
    /// The first collider that a shape hits while it moves along `direction`, of any length. The
    /// distance stops a few steps short of the surface. So moving by it never penetrates, and a
    /// cast from there along the surface or away from it does not hit it.
    [[nodiscard]] std::optional<RayHit> query_shape_cast(const PlacedShape& shape,
                                                         const Vec3& direction, Fixed max_distance,
                                                         const QueryFilter& filter = {}) const;
    /// The first hit on each collider along the whole path, by distance, actor and collider.
    [[nodiscard]] std::vector<RayHit> query_shape_cast_all(const PlacedShape& shape,
                                                           const Vec3& direction,
                                                           Fixed max_distance,
                                                           const QueryFilter& filter = {}) const;
    /// A shape cast of a sphere whose centre moves along `path`. Under rules 1, the distance is
    /// rounded to the nearest step instead, and moving by it can penetrate.
    [[nodiscard]] std::optional<RayHit> query_sphere_cast(const Ray& path, Fixed radius,
                                                          const QueryFilter& filter = {}) const;

    // 2D

    [[nodiscard]] std::optional<Point> position2d(ActorId id) const;
    [[nodiscard]] std::optional<Body> body(ActorId id) const;
    [[nodiscard]] std::optional<Collider2d> collider2d(ActorId id) const;
    /// The colliders inside a trigger after the last movement step, by ascending id.
    [[nodiscard]] std::vector<ActorId> occupants(ActorId id) const;
    /// Each adds its component if the actor lacks it. `change` can remove one.
    void set_position2d(ActorId id, const Point& position);
    void set_body(ActorId id, const Body& body);
    void set_collider2d(ActorId id, const Collider2d& collider);

    [[nodiscard]] std::optional<Solids> solids() const;
    [[nodiscard]] std::int32_t map_width() const;
    [[nodiscard]] std::int32_t map_height() const;
    /// The map's rows, all of the full width.
    [[nodiscard]] std::vector<Text> map() const;
    /// Returns nothing outside the map.
    [[nodiscard]] std::optional<Glyph> cell(std::int32_t x, std::int32_t y) const;
    /// Does nothing outside the map.
    void set_cell(std::int32_t x, std::int32_t y, Glyph glyph);

    /// The living actors whose 2D collider overlaps `area` and interacts with `layer` and `mask`,
    /// triggers included, by ascending id.
    [[nodiscard]] std::vector<ActorId> query_rect(const Rect& area, std::uint32_t layer = 0,
                                                  std::uint32_t mask = 0) const;
    /// The map's cells that `area` overlaps, row by row. Without `Solids` cells have no size.
    [[nodiscard]] std::vector<Cell> query_cells(const Rect& area) const;

private:
    friend struct WorldAccess;
    struct State;

    explicit World(std::unique_ptr<State> state);

    [[nodiscard]] const Value* read(Scope scope, std::uint32_t owner, detail::VarKey key) const;
    void write(Scope scope, std::uint32_t owner, detail::VarKey key, Value value);
    /// Replaces the item at `index`, or appends if there is no index.
    void write_item(Scope scope, std::uint32_t owner, detail::VarKey key,
                    std::optional<std::int64_t> index, Value item);
    template <Scope scope, class T>
    void put_item(std::uint32_t owner, const Var<scope, std::vector<T>>& list,
                  std::optional<std::int64_t> index, const T& item) {
        if (read(scope, owner, list.key_) == nullptr)
            write(scope, owner, list.key_, list.wrap(list.options_.fallback));
        write_item(scope, owner, list.key_, index, detail::to_value(item, list.options_.choices));
    }
    void visit_holders(detail::VarKey key, const std::function<void(ActorId)>& visit) const;

    std::unique_ptr<State> state_;
};

}  // namespace bitstep
