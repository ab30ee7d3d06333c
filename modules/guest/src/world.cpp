// The methods of `World`, apart from variables and patches. A module has one world, that of the
// running hook, so it cannot create, copy, assign or close one. Using those methods fails to link.
#include "call.hpp"

namespace bitstep {

using guest::call;

Status World::step(const Frame& /*frame*/) {
    return Error{"a hook cannot step its world"};
}

// The methods that return a reference keep the object in a static variable, which lasts until the
// memory is reset at the end of the hook.

const Report& World::report() const {
    static Report latest;
    return latest = call<Report>(bitstep_report);
}

const Text& World::fault() const {
    static Text cause;
    if (bitstep_faulted()) cause = "faulted";
    return cause;
}

const std::optional<Values>& World::result() const {
    static std::optional<Values> first;
    if (!first) ::new (&first) auto(call<std::optional<Values>>(bitstep_result));
    return first;
}

const Game& World::game() const {
    return *guest::the_game;
}

Fixed World::random_fixed(Fixed low, Fixed high) {
    return Fixed::from_raw(random_integer(low.raw(), high.raw()));
}

Result<std::vector<PairExplanation>> World::explain_pair(ActorId a, ActorId b) const {
    struct Explanations {
        std::vector<PairExplanation> pairs;
        Text message;
        Text place;
    };
    Explanations explained = call<Explanations>(bitstep_explain_pair, a, b);
    if (explained.message.empty()) return std::move(explained.pairs);
    return Error{explained.message.str(), explained.place.str()};
}

// The rest are the imports as they are.

std::uint64_t World::hash() const {
    return call<std::uint64_t>(bitstep_hash);
}

std::uint64_t World::hash_from_scratch() const {
    return call<std::uint64_t>(bitstep_hash);
}

std::uint32_t World::rules() const {
    return call<std::uint32_t>(bitstep_rules);
}

Tick World::tick() const {
    return call<Tick>(bitstep_tick);
}

std::uint64_t World::time() const {
    return call<std::uint64_t>(bitstep_time);
}

std::uint32_t World::tick_rate() const {
    return call<std::uint32_t>(bitstep_tick_rate);
}

bool World::paused() const {
    return call<bool>(bitstep_paused);
}

void World::set_paused(bool paused) {
    call(bitstep_set_paused, paused);
}

void World::fail(const Text& cause) {
    call(bitstep_fail, cause);
}

void World::finish(Values result) {
    call(bitstep_finish, result);
}

void World::raise(Text name, Values data) {
    call(bitstep_raise, name, data);
}

std::int64_t World::random_integer(std::int64_t low, std::int64_t high) {
    return call<std::int64_t>(bitstep_random_integer, low, high);
}

void World::start_timer(std::uint32_t ticks, Timer timer) {
    call(bitstep_start_timer, ticks, timer);
}

void World::cancel_timers(const Text& name, ActorId actor) {
    call(bitstep_cancel_timers, name, actor);
}

std::optional<std::uint64_t> World::timer_left(const Text& name, ActorId actor) const {
    return call<std::optional<std::uint64_t>>(bitstep_timer_left, name, actor);
}

std::vector<Seat> World::seats() const {
    return call<std::vector<Seat>>(bitstep_seats);
}

Input World::held_input(Seat seat) const {
    return call<Input>(bitstep_held_input, seat);
}

void World::destroy(ActorId id) {
    call(bitstep_destroy, id);
}

bool World::exists(ActorId id) const {
    return call<bool>(bitstep_exists, id);
}

bool World::alive(ActorId id) const {
    return call<bool>(bitstep_alive, id);
}

std::size_t World::actor_count() const {
    return call<std::size_t>(bitstep_actor_count);
}

std::vector<ActorId> World::actors() const {
    return call<std::vector<ActorId>>(bitstep_actors);
}

ActorId World::find(const Text& name) const {
    return call<ActorId>(bitstep_find, name);
}

std::optional<Actor> World::actor(ActorId id) const {
    return call<std::optional<Actor>>(bitstep_actor, id);
}

Text World::name(ActorId id) const {
    return call<Text>(bitstep_name, id);
}

Text World::kind(ActorId id) const {
    return call<Text>(bitstep_kind, id);
}

Values World::vars() const {
    return call<Values>(bitstep_vars);
}

Values World::seat_vars(Seat seat) const {
    return call<Values>(bitstep_seat_vars, seat);
}

Vec3 World::position(ActorId id) const {
    return call<Vec3>(bitstep_position, id);
}

Quat World::rotation(ActorId id) const {
    return call<Quat>(bitstep_rotation, id);
}

Vec3 World::scale(ActorId id) const {
    return call<Vec3>(bitstep_scale, id);
}

void World::set_position(ActorId id, const Vec3& position) {
    call(bitstep_set_position, id, position);
}

void World::set_rotation(ActorId id, const Quat& rotation) {
    call(bitstep_set_rotation, id, rotation);
}

void World::set_pose(ActorId id, const Vec3& position, const Quat& rotation) {
    call(bitstep_set_pose, id, position, rotation);
}

void World::set_scale(ActorId id, const Vec3& scale) {
    call(bitstep_set_scale, id, scale);
}

void World::move_by(ActorId id, const Vec3& step) {
    call(bitstep_move_by, id, step);
}

std::uint32_t World::collider_count(ActorId id) const {
    return call<std::uint32_t>(bitstep_collider_count, id);
}

std::optional<Collider> World::collider(ActorId id, std::uint32_t index) const {
    return call<std::optional<Collider>>(bitstep_collider, id, index);
}

std::optional<PlacedShape> World::placed(ActorId id, std::uint32_t index) const {
    return call<std::optional<PlacedShape>>(bitstep_placed, id, index);
}

void World::set_collider(ActorId id, std::uint32_t index, const Collider& collider) {
    call(bitstep_set_collider, id, index, collider);
}

void World::set_collider_enabled(ActorId id, std::uint32_t index, bool enabled) {
    call(bitstep_set_collider_enabled, id, index, enabled);
}

std::vector<Pair> World::overlaps() const {
    return call<std::vector<Pair>>(bitstep_overlaps);
}

std::optional<Manifold> World::contact(const Pair& pair) const {
    return call<std::optional<Manifold>>(bitstep_contact, pair);
}

std::vector<ShapeHit> World::query_shape(const PlacedShape& shape,
                                         const QueryFilter& filter) const {
    return call<std::vector<ShapeHit>>(bitstep_query_shape, shape, filter);
}

std::optional<RayHit> World::query_ray(const Ray& ray, const QueryFilter& filter) const {
    return call<std::optional<RayHit>>(bitstep_query_ray, ray, filter);
}

std::vector<RayHit> World::query_ray_all(const Ray& ray, const QueryFilter& filter) const {
    return call<std::vector<RayHit>>(bitstep_query_ray_all, ray, filter);
}

std::optional<RayHit> World::query_sphere_cast(const Ray& path, Fixed radius,
                                               const QueryFilter& filter) const {
    return call<std::optional<RayHit>>(bitstep_query_sphere_cast, path, radius, filter);
}

std::optional<RayHit> World::query_shape_cast(const PlacedShape& shape, const Vec3& direction,
                                              Fixed max_distance, const QueryFilter& filter) const {
    return call<std::optional<RayHit>>(bitstep_query_shape_cast, shape, direction, max_distance,
                                       filter);
}

std::vector<RayHit> World::query_shape_cast_all(const PlacedShape& shape, const Vec3& direction,
                                                Fixed max_distance,
                                                const QueryFilter& filter) const {
    return call<std::vector<RayHit>>(bitstep_query_shape_cast_all, shape, direction, max_distance,
                                     filter);
}

std::optional<Point> World::position2d(ActorId id) const {
    return call<std::optional<Point>>(bitstep_position2d, id);
}

std::optional<Body> World::body(ActorId id) const {
    return call<std::optional<Body>>(bitstep_body, id);
}

std::optional<Collider2d> World::collider2d(ActorId id) const {
    return call<std::optional<Collider2d>>(bitstep_collider2d, id);
}

std::vector<ActorId> World::occupants(ActorId id) const {
    return call<std::vector<ActorId>>(bitstep_occupants, id);
}

void World::set_position2d(ActorId id, const Point& position) {
    call(bitstep_set_position2d, id, position);
}

void World::set_body(ActorId id, const Body& body) {
    call(bitstep_set_body, id, body);
}

void World::set_collider2d(ActorId id, const Collider2d& collider) {
    call(bitstep_set_collider2d, id, collider);
}

std::optional<Solids> World::solids() const {
    return call<std::optional<Solids>>(bitstep_solids);
}

std::int32_t World::map_width() const {
    return call<std::int32_t>(bitstep_map_width);
}

std::int32_t World::map_height() const {
    return call<std::int32_t>(bitstep_map_height);
}

std::vector<Text> World::map() const {
    return call<std::vector<Text>>(bitstep_map);
}

std::optional<Glyph> World::cell(std::int32_t x, std::int32_t y) const {
    return call<std::optional<Glyph>>(bitstep_cell, x, y);
}

void World::set_cell(std::int32_t x, std::int32_t y, Glyph glyph) {
    call(bitstep_set_cell, x, y, glyph);
}

std::vector<ActorId> World::query_rect(const Rect& area, std::uint32_t layer,
                                       std::uint32_t mask) const {
    return call<std::vector<ActorId>>(bitstep_query_rect, area, layer, mask);
}

std::vector<Cell> World::query_cells(const Rect& area) const {
    return call<std::vector<Cell>>(bitstep_query_cells, area);
}

}  // namespace bitstep
