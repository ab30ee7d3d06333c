// How each type is laid out in a module's memory, as guest/include/bitstep/guest/imports.h declares
// it. Released modules depend on these layouts, so a new field needs a new import namespace.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>

#include "bitstep/bitstep.hpp"
#include "bitstep/internal/fields.hpp"

namespace bitstep::modules {

using internal::is_a;

/// What `explain_pair` returns. `message` is empty unless it failed.
struct Explanations {
    std::vector<PairExplanation> pairs;
    Text message;
    Text place;
};

struct DemoDeclaration {
    Text scene;
    std::uint32_t seats = 0;
};

/// What a module says about its game.
struct GameDeclaration {
    Text name;
    std::uint32_t version = 0;
    /// One bit for each exported hook that does nothing, and so need not be called.
    std::uint32_t skipped_hooks = 0;
    Schema schema;
    /// Indices of actor variables.
    std::vector<std::uint32_t> ticking_vars;
    std::vector<std::uint32_t> systems;
    std::optional<DemoDeclaration> demo;
};

template <auto... Members>
struct Fields {};

/// A struct's members, in order.
template <class T>
inline constexpr auto fields_of = nullptr;

template <class T>
concept Struct = !std::is_null_pointer_v<decltype(fields_of<T>)>;

// clang-format off
template <> inline constexpr Fields<&Vec3::x, &Vec3::y, &Vec3::z> fields_of<Vec3>;
template <> inline constexpr Fields<&Box::half_extents> fields_of<Box>;
template <> inline constexpr Fields<&Sphere::radius> fields_of<Sphere>;
template <> inline constexpr Fields<&Capsule::radius, &Capsule::half_height> fields_of<Capsule>;
template <> inline constexpr Fields<&PlacedShape::shape, &PlacedShape::position,
    &PlacedShape::rotation> fields_of<PlacedShape>;
template <> inline constexpr Fields<&Manifold::normal, &Manifold::depth, &Manifold::point>
    fields_of<Manifold>;
template <> inline constexpr Fields<&Collider::shape, &Collider::offset, &Collider::rotation,
    &Collider::enabled, &Collider::name, &Collider::channel, &Collider::responses>
    fields_of<Collider>;
template <> inline constexpr Fields<&Responses::Entry::name, &Responses::Entry::value>
    fields_of<Responses::Entry>;
template <> inline constexpr Fields<&Values::Entry::name, &Values::Entry::value>
    fields_of<Values::Entry>;
template <> inline constexpr Fields<&ColliderRef::actor, &ColliderRef::collider,
    &ColliderRef::channel> fields_of<ColliderRef>;
template <> inline constexpr Fields<&QueryFilter::channel, &QueryFilter::responses,
    &QueryFilter::blocking_only, &QueryFilter::exclude, &QueryFilter::channels>
    fields_of<QueryFilter>;
template <> inline constexpr Fields<&Ray::origin, &Ray::direction, &Ray::max_distance>
    fields_of<Ray>;
template <> inline constexpr Fields<&RayHit::target, &RayHit::response, &RayHit::distance,
    &RayHit::point, &RayHit::normal, &RayHit::penetration> fields_of<RayHit>;
template <> inline constexpr Fields<&ShapeHit::target, &ShapeHit::response, &ShapeHit::manifold>
    fields_of<ShapeHit>;
template <> inline constexpr Fields<&PairExplanation::a, &PairExplanation::b,
    &PairExplanation::a_response, &PairExplanation::b_response, &PairExplanation::response,
    &PairExplanation::verdict, &PairExplanation::manifold, &PairExplanation::gap,
    &PairExplanation::is_2d> fields_of<PairExplanation>;
template <> inline constexpr Fields<&Explanations::pairs, &Explanations::message,
    &Explanations::place> fields_of<Explanations>;
template <> inline constexpr Fields<&Camera::position, &Camera::rotation, &Camera::projection,
    &Camera::fov, &Camera::height, &Camera::viewport_width, &Camera::viewport_height>
    fields_of<Camera>;

template <> inline constexpr Fields<&Point::x, &Point::y> fields_of<Point>;
template <> inline constexpr Fields<&PointPatch::x, &PointPatch::y> fields_of<PointPatch>;
template <> inline constexpr Fields<&Rect::x, &Rect::y, &Rect::w, &Rect::h> fields_of<Rect>;
template <> inline constexpr Fields<&Circle::x, &Circle::y, &Circle::r> fields_of<Circle>;
template <> inline constexpr Fields<&Cell::x, &Cell::y, &Cell::glyph> fields_of<Cell>;
template <> inline constexpr Fields<&Solids::tile, &Solids::wall, &Solids::oneway,
    &Solids::open_edges> fields_of<Solids>;
template <class B>
using BodyFields = Fields<&B::vx, &B::vy, &B::gravity, &B::max_fall, &B::rx, &B::ry, &B::policy,
    &B::on_ground, &B::hit_wall, &B::hit_ceiling, &B::kinematic, &B::drop, &B::squashed>;
template <> inline constexpr BodyFields<Body> fields_of<Body>;
template <> inline constexpr BodyFields<BodyPatch> fields_of<BodyPatch>;
template <class C>
using Collider2dFields = Fields<&C::w, &C::h, &C::offx, &C::offy, &C::is_trigger, &C::one_way,
    &C::layer, &C::mask, &C::hit, &C::entered, &C::exited>;
template <> inline constexpr Collider2dFields<Collider2d> fields_of<Collider2d>;
template <> inline constexpr Collider2dFields<Collider2dPatch> fields_of<Collider2dPatch>;
template <class A>
using ActorFields = Fields<&A::id, &A::name, &A::kind, &A::position, &A::rotation, &A::scale,
    &A::colliders, &A::position2d, &A::body, &A::collider2d, &A::occupants, &A::vars,
    &A::destroyed>;
template <> inline constexpr ActorFields<Actor> fields_of<Actor>;
template <> inline constexpr ActorFields<ActorPatch> fields_of<ActorPatch>;

template <> inline constexpr Fields<&Timer::name, &Timer::actor, &Timer::payload, &Timer::period>
    fields_of<Timer>;
template <> inline constexpr Fields<&Action::name, &Action::args> fields_of<Action>;
template <> inline constexpr Fields<&Input::seat, &Input::buttons, &Input::axes, &Input::actions>
    fields_of<Input>;
template <> inline constexpr Fields<&Leave::seat, &Leave::reason> fields_of<Leave>;
template <> inline constexpr Fields<&Controls::buttons, &Controls::pressed, &Controls::released,
    &Controls::axes> fields_of<Controls>;
template <> inline constexpr Fields<&Pair::a, &Pair::b> fields_of<Pair>;
template <> inline constexpr Fields<&Pair::a, &Pair::b, &Hit::manifold> fields_of<Hit>;
template <> inline constexpr Fields<&Pair::a, &Pair::b> fields_of<OverlapBegin>;
template <> inline constexpr Fields<&Pair::a, &Pair::b, &OverlapEnd::reason> fields_of<OverlapEnd>;
template <> inline constexpr Fields<&CommandFailed::message> fields_of<CommandFailed>;
template <> inline constexpr Fields<&GameEvent::name, &GameEvent::data> fields_of<GameEvent>;
template <> inline constexpr Fields<&Report::tick, &Report::events, &Report::spawned,
    &Report::removed, &Report::result, &Report::closed, &Report::fault> fields_of<Report>;

template <> inline constexpr Fields<&SavedVar::version, &SavedVar::scope, &SavedVar::name,
    &SavedVar::value> fields_of<SavedVar>;
template <> inline constexpr Fields<&ValueType::kind, &ValueType::is_list, &ValueType::choices>
    fields_of<ValueType>;
template <> inline constexpr Fields<&Declaration::name, &Declaration::type> fields_of<Declaration>;
template <> inline constexpr Fields<&ActionDeclaration::name, &ActionDeclaration::args>
    fields_of<ActionDeclaration>;
template <> inline constexpr Fields<&Schema::world_vars, &Schema::seat_vars, &Schema::actor_vars,
    &Schema::join_data, &Schema::actions> fields_of<Schema>;
template <> inline constexpr Fields<&DemoDeclaration::scene, &DemoDeclaration::seats>
    fields_of<DemoDeclaration>;
template <> inline constexpr Fields<&GameDeclaration::name, &GameDeclaration::version,
    &GameDeclaration::skipped_hooks, &GameDeclaration::schema, &GameDeclaration::ticking_vars,
    &GameDeclaration::systems, &GameDeclaration::demo> fields_of<GameDeclaration>;

/// The highest value that a module may give for an enum.
template <class E> inline constexpr E last_of = E::missing;
template <> inline constexpr Response last_of<Response> = Response::block;
template <> inline constexpr Policy last_of<Policy> = Policy::top_down;
template <> inline constexpr Projection last_of<Projection> = Projection::orthographic;
template <> inline constexpr Scope last_of<Scope> = Scope::action;
template <> inline constexpr ValueKind last_of<ValueKind> = ValueKind::text;
template <> inline constexpr ActorId last_of<ActorId> = ActorId{UINT32_MAX};
// clang-format on

struct Layout {
    std::uint32_t size = 0;
    std::uint32_t alignment = 1;
};

constexpr std::uint32_t aligned(std::uint32_t offset, std::uint32_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

template <class Owner, class Member>
Member member_type(Member Owner::*);
template <auto Member>
using MemberType = decltype(member_type(Member));

template <class T>
constexpr Layout compute_layout();

template <class T>
inline constexpr Layout layout_of = compute_layout<T>();

/// Members one after another, each at a multiple of its alignment, as in C.
constexpr Layout in_sequence(std::initializer_list<Layout> members) {
    Layout whole;
    for (const Layout member : members) {
        whole.size = aligned(whole.size, member.alignment) + member.size;
        whole.alignment = std::max(whole.alignment, member.alignment);
    }
    return {aligned(whole.size, whole.alignment), whole.alignment};
}

template <class T, auto... Members>
constexpr Layout struct_layout(Fields<Members...> /*fields*/) {
    constexpr bool has_unlisted_member =
        requires { T{std::declval<MemberType<Members>>()..., {}}; };
    static_assert(!has_unlisted_member, "a new field needs a layout in a new import namespace");
    return in_sequence({layout_of<MemberType<Members>>...});
}

/// The union of a variant's alternatives. One byte with the index follows it.
template <class V>
inline constexpr Layout union_layout;
template <class... Choices>
inline constexpr Layout union_layout<std::variant<Choices...>> = in_sequence(
    {{std::max({layout_of<Choices>.size...}), std::max({layout_of<Choices>.alignment...})}});

/// Text of up to this many bytes is stored in place, and the next byte is its size.
inline constexpr std::uint32_t inline_text_max = 15;
/// Where a value has its type, and where `get_var` puts the length of a list.
inline constexpr std::uint32_t value_type_offset = 24;
inline constexpr std::uint32_t value_length_offset = 32;

template <class T>
constexpr Layout compute_layout() {
    constexpr Layout byte{1, 1};
    if constexpr (Struct<T>) {
        return struct_layout<T>(fields_of<T>);
    } else if constexpr (is_a<T, std::optional>) {
        return in_sequence({layout_of<typename T::value_type>, byte});
    } else if constexpr (is_a<T, std::variant>) {
        return in_sequence({union_layout<T>, byte});
    } else if constexpr (is_a<T, std::vector> || is_a<T, NameMap>) {
        return {12, 4};
    } else if constexpr (std::is_same_v<T, Value>) {
        return {40, 8};
    } else if constexpr (std::is_same_v<T, Text>) {
        return {16, 8};
    } else if constexpr (std::is_same_v<T, Quat>) {
        return {16, 4};
    } else if constexpr (std::is_same_v<T, Axes>) {
        return {64, 8};
    } else {
        static_assert(std::is_scalar_v<T> || std::is_empty_v<T> || std::is_same_v<T, Fixed>);
        return {sizeof(T), sizeof(T)};
    }
}

}  // namespace bitstep::modules
