// The imports that need no world. They are too slow in a module, which has no 128-bit arithmetic.
#include "binding.hpp"

namespace bitstep::modules {
namespace {

template <class A, class B>
auto product(A a, B b) {
    return a * b;
}

Fixed quotient(Fixed a, Fixed b) {
    return a / b;
}

Text fixed_text(Fixed value) {
    return to_string(value);
}

/// Runs `draw` on the generator whose state is at `address`.
auto with_generator(Guest& guest, std::uint32_t address, const auto& draw) {
    Random random{load<std::uint64_t>(guest, address)};
    const auto drawn = draw(random);
    store(guest, address, random.state());
    return drawn;
}

std::uint64_t generator_next(Guest& guest, std::uint32_t address) {
    return with_generator(guest, address, [](Random& random) { return random.next(); });
}

std::int64_t generator_integer(Guest& guest, std::uint32_t address, std::int64_t low,
                               std::int64_t high) {
    return with_generator(guest, address,
                          [=](Random& random) { return random.integer(low, high); });
}

template <class A, class B>
bool shapes_overlap(const A& a, const B& b) {
    return overlaps(a, b);
}

}  // namespace

void add_math_imports(Imports& imports) {
    bind<product<Fixed, Fixed>, 5>(imports, "multiply");
    bind<quotient, 20>(imports, "divide");
    bind<bitstep::sqrt, 30>(imports, "sqrt");
    bind<bitstep::sin, 30>(imports, "sin");
    bind<bitstep::cos, 30>(imports, "cos");
    bind<bitstep::atan2, 100>(imports, "atan2");
    bind<fixed_text, 200>(imports, "fixed_text");
    bind<generator_next, 10>(imports, "generator_next");
    bind<generator_integer, 20>(imports, "generator_integer");

    bind<bitstep::dot, 10>(imports, "dot");
    bind<bitstep::cross, 20>(imports, "cross");
    bind<bitstep::length, 30>(imports, "length");
    bind<bitstep::normalized, 50>(imports, "normalized");
    bind<bitstep::reflect, 30>(imports, "reflect");
    bind<Quat::from_raw, 50>(imports, "quat_from_raw");
    bind<Quat::from_axis_angle, 150>(imports, "quat_from_axis_angle");
    bind<Quat::looking_along, 200>(imports, "quat_looking_along");
    bind<product<const Quat&, const Quat&>, 50>(imports, "quat_multiply");
    bind<product<const Quat&, const Vec3&>, 50>(imports, "quat_rotate");

    bind<bitstep::contact, 300>(imports, "shape_contact");
    bind<bitstep::gap, 1000>(imports, "shape_gap");
    bind<pick_ray, 200>(imports, "pick_ray");
    bind<point_at, 100>(imports, "point_at");
    bind<shapes_overlap<Rect, Rect>, 10>(imports, "overlaps_rect_rect");
    bind<shapes_overlap<Point, Rect>, 10>(imports, "overlaps_point_rect");
    bind<shapes_overlap<Circle, Circle>, 10>(imports, "overlaps_circle_circle");
    bind<shapes_overlap<Rect, Circle>, 10>(imports, "overlaps_rect_circle");
    bind<shapes_overlap<Point, Circle>, 10>(imports, "overlaps_point_circle");
}

}  // namespace bitstep::modules
