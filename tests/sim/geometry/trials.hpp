// Families of seeded random shapes and rays, each aimed at one way in which geometry goes wrong.
#pragma once

#include <array>
#include <cmath>
#include <initializer_list>

#include "bitstep/collision/query.hpp"
#include "bitstep/math/random.hpp"
#include "support/reference_geometry.hpp"

namespace bitstep::reference {

struct PairTrial {
    PlacedShape a;
    PlacedShape b;
};

struct CastTrial {
    PlacedShape target;
    Ray ray;
    Fixed radius;
};

class Trials {
public:
    explicit Trials(std::uint64_t seed) : random_(seed) {}

    PairTrial everyday() { return {shape(0.2, 2, within(1.5)), shape(0.2, 2, within(1.5))}; }

    /// Round sizes, places and turns: parallel cores, flush faces and equal centres.
    PairTrial lattice() { return {lattice_shape(1), lattice_shape(1)}; }

    /// Shapes that share their up axis, as most of a level does.
    PairTrial upright() {
        PairTrial pair = everyday();
        pair.a.rotation = Quat::from_axis_angle({0, 1, 0}, random_.fixed(-4, 4));
        pair.b.rotation = Quat::from_axis_angle({0, 1, 0}, random_.fixed(-4, 4));
        return pair;
    }

    PairTrial nearly_parallel() {
        const double size = one_of({1, 1, 64, 8192});
        PairTrial pair{lattice_shape(size), lattice_shape(size)};
        pair.b.rotation = one_of({tilt() * pair.b.rotation, tilt() * tilt() * pair.b.rotation});
        const Quat both = one_of({Quat{}, rotation()});
        for (PlacedShape* placed : {&pair.a, &pair.b}) {
            *placed = {placed->shape, both * placed->position, both * placed->rotation};
        }
        return one_of({pair, sunk(pair, 0.01), with_cores_touching(pair)});
    }

    PairTrial cores_touching() { return with_cores_touching(one_of({everyday(), deep()})); }

    PairTrial shallow() {
        const PlacedShape a = any_size(within(one_of({0.0, 1e3, 9e5})));
        const PlacedShape b =
            any_size(real(a.position) + within(ReferenceShape{a}.bounding_radius()));
        return sunk({a, b}, one_of({-0.01, 0.0, 0.005, 0.5}));
    }

    PairTrial deep() {
        const PlacedShape a = any_size({});
        return {a, any_size(within(0.3 * ReferenceShape{a}.bounding_radius()))};
    }

    PairTrial largest() {
        const auto large = [this] { return shape(one_of({8000, 16384}), 16384, within(32768)); };
        return {large(), large()};
    }

    PairTrial far_apart() { return {any_size(within(1e6)), any_size(within(1e6))}; }

    CastTrial near_cast() {
        const PlacedShape target =
            one_of({shape(0.2, 2, within(5)), any_size(within(5e5)), largest().a});
        const Fixed radius = cast_radius();
        const double size = ReferenceShape{target}.bounding_radius() + real(radius);
        const Vector origin = real(target.position) + within(size * one_of({0.3, 1.0, 4.0}));
        const Vector aim = point_in(target) + within(real(radius) + ReferenceShape{target}.radius);
        return {target, ray(origin, aim - origin, size * between(0, 8)), radius};
    }

    CastTrial far_cast() {
        const PlacedShape target = any_size(within(1e6));
        const Vector origin = within(1e6);
        return {target, ray(origin, point_in(target) + within(0.1) - origin, 4e6), cast_radius()};
    }

    /// Along faces and edges of the target, exactly or very nearly.
    CastTrial grazing_cast() {
        const double size = one_of({1, 1, 64, 8192});
        PlacedShape target = lattice_shape(size);
        target.rotation = one_of({target.rotation, tilt() * target.rotation});
        const Vector way = one_of<Vector>({{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {1, 1, 0}});
        const Vector origin =
            (lattice_point() - way * one_of({0, 1, 6})) * size + within(one_of({0.0, 1e-4, 1e-2}));
        return {target, ray(origin, way, 20 * size), nearest_fixed(one_of({0.0, 0.5}) * size)};
    }

    double between(double low, double high) {
        return low + (high - low) * std::ldexp(static_cast<double>(random_.next() >> 11), -53);
    }
    Vector within(double reach) {
        return Vector{between(-1, 1), between(-1, 1), between(-1, 1)} * reach;
    }

    Quat rotation() {
        const Vector v = within(1e9);
        return quat(v, between(-1e9, 1e9));
    }

private:
    template <class T>
    T one_of(std::initializer_list<T> options) {
        return options.begin()[random_.integer(0, std::ssize(options) - 1)];
    }

    static Quat quat(const Vector& v, double w) {
        return *Quat::from_raw(std::llround(v.x), std::llround(v.y), std::llround(v.z),
                               std::llround(w));
    }
    static Ray ray(const Vector& origin, const Vector& way, double distance) {
        return {nearest_fixed(origin), nearest_fixed(way * 1e6), nearest_fixed(distance)};
    }

    double logarithmic(double low, double high) {
        return std::exp(between(std::log(low), std::log(high)));
    }

    Quat tilt() {
        const Vector axis = one_of({within(1), Vector{1, 0, 0}, Vector{0, 0, 1}});
        return quat(axis * logarithmic(1e6, 1e13), 1e15);
    }

    Shape one_of_kinds(const Vec3& size, Fixed half_height) {
        return one_of<Shape>({Box{size}, Box{size}, Sphere{size.x}, Capsule{size.x, half_height},
                              Capsule{size.x, half_height}});
    }

    PlacedShape shape(double least, double most, const Vector& position) {
        const Vec3 size = nearest_fixed(
            {logarithmic(least, most), logarithmic(least, most), logarithmic(least, most)});
        return {one_of_kinds(size, size.y), nearest_fixed(position), rotation()};
    }
    PlacedShape any_size(const Vector& position) { return shape(1.0 / 64, 16384, position); }

    Vector lattice_point() {
        const auto step = [this] { return one_of({-1.0, -0.5, 0.0, 0.0, 0.5, 1.0, 2.0}); };
        return {step(), step(), step()};
    }

    PlacedShape lattice_shape(double scale) {
        const auto size = [&] { return nearest_fixed(scale * one_of({0.5, 1.0, 2.0})); };
        const Vec3 sizes{size(), size(), size()};
        const Vector axis =
            one_of<Vector>({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, {1, 1, 1}});
        return {one_of_kinds(sizes, one_of({Fixed{}, sizes.y, sizes.z})),
                nearest_fixed(lattice_point() * scale), quat(axis, 1)};
    }

    Vector point_in(const PlacedShape& placed) {
        const ReferenceShape body{placed};
        const Vector v = within(1.2);
        return body.centre + turned(placed.rotation,
                                    {v.x * body.half[0], v.y * body.half[1], v.z * body.half[2]});
    }

    Fixed cast_radius() {
        return nearest_fixed(one_of({0.0, 0.0, between(0.1, 2), logarithmic(1e-5, 16384)}));
    }

    // The engine is used only to place the pair. The result is still checked against the reference.
    static PairTrial sunk(PairTrial pair, double depth) {
        for (int round = 0; round < 2; ++round) {
            const std::optional<Manifold> found = contact(pair.a, pair.b);
            if (!found) break;
            const double further = real(found->depth) - depth;
            pair.b.position += nearest_fixed(real(found->normal) * further);
        }
        return pair;
    }

    PairTrial with_cores_touching(const PairTrial& pair) {
        const double radii = ReferenceShape{pair.a}.radius + ReferenceShape{pair.b}.radius;
        return sunk(pair, radii - one_of({0.0, 2e-5, 1e-4, 1e-3}));
    }

    Random random_;
};

using PairFamily = PairTrial (Trials::*)();
inline constexpr std::array<PairFamily, 8> pair_families{
    &Trials::everyday,       &Trials::lattice, &Trials::upright, &Trials::nearly_parallel,
    &Trials::cores_touching, &Trials::shallow, &Trials::deep,    &Trials::largest};

using CastFamily = CastTrial (Trials::*)();
inline constexpr std::array<CastFamily, 3> cast_families{&Trials::near_cast, &Trials::far_cast,
                                                         &Trials::grazing_cast};

}  // namespace bitstep::reference
