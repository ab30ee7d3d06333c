#include "json_support.hpp"

namespace bitstep::test {

TEST_CASE("a ray and a filter are read from one object of parameters") {
    const json::Document params = *json::parse(R"({"origin": [1, 2, 3], "direction": [0, -2, 0],
        "max_distance": 1e300, "responses": {"*": "block"}, "exclude": [4], "world": "w"})");
    json::ObjectReader reader{*params};
    Ray ray;
    QueryFilter filter;
    reader.flattened(ray);
    reader.flattened(filter);
    CHECK(reader.status());
    CHECK(reader.finish().error().place == "/world");
    CHECK(ray.origin == Vec3{1, 2, 3});
    CHECK(normalized(ray.direction) == Vec3{0, -1, 0});
    CHECK(ray.max_distance.raw() == INT64_MAX);
    CHECK(filter.channel == "default");
    CHECK(filter.exclude == std::vector{ActorId{4}});
}

TEST_CASE("a query that makes no sense is refused by name") {
    CHECK(refusal_of<Ray>(R"({"origin": [0,0,0], "direction": [0,0,0], "max_distance": 1})") ==
          "/direction: expected a direction [x, y, z], found zero");
    CHECK(refusal_of<Ray>(R"({"origin": [0,0,0], "direction": [1,0,0], "max_distance": -1e-9})") ==
          "/max_distance: expected a distance of 0 or more, found -1e-09");
    CHECK(refusal_of<PlacedShape>(
              R"({"shape": {"type": "sphere", "radius": 20000}, "position": [0,0,0]})")
              .starts_with("/shape/radius: expected a number from 0.01563 to 16384"));
    CHECK(refusal_of<Camera>(R"({"fov": 180})").starts_with("/fov: "));
    CHECK(refusal_of<Camera>(R"({"viewport_width": 0})") ==
          "/viewport_width: expected a number above 0, found 0");
}

TEST_CASE("queries and their results pass through JSON") {
    const PlacedShape probe{Capsule{1, 0}, {1, 2, 3}, Quat::from_axis_angle({0, 1, 0}, 1)};
    CHECK(from_json<PlacedShape>(to_json(probe)) == probe);

    const ColliderRef target{ActorId{4}, 1, "wall"};
    const std::vector<RayHit> ray_hits{{target, Response::overlap, 2, {1, 0, 0}, {0, 1, 0}}};
    CHECK(to_json(ray_hits) == R"([{"actor":4,"collider":1,"channel":"wall","response":"overlap",)"
                               R"("distance":2,"point":[1,0,0],"normal":[0,1,0]}])");
    CHECK(from_json<std::vector<RayHit>>(to_json(ray_hits)) == ray_hits);

    const std::vector<ShapeHit> shape_hits{{target, Response::block, {{0, 1, 0}, 1, {2, 2, 2}}}};
    CHECK(from_json<std::vector<ShapeHit>>(to_json(shape_hits)) == shape_hits);

    const std::vector<PairExplanation> apart{{.a = target, .verdict = Verdict::apart, .gap = 3}};
    CHECK(to_json(apart).ends_with(R"("response":"ignore","verdict":"apart","gap":3}])"));
}

TEST_CASE("a difference shows both values, with null for one that is lacking") {
    CHECK(to_json(Difference{ActorId{2}, "vars/speed", 1.5_fx, {}}) ==
          R"({"actor":2,"field":"vars/speed","a":1.5,"b":null})");
}

}  // namespace bitstep::test
