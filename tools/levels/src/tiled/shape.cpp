#include "tiled/shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <utility>

namespace bitstep::levels {

namespace {

// Decomposing a polygon takes quadratic time.
constexpr std::size_t polygon_vertices_max = 1000;

struct Vertex {
    std::int64_t x;
    std::int64_t y;
};

// Rounds to whole pixels. An edge that is within half a pixel of horizontal or vertical is snapped
// to that axis, since edges that were drawn by hand are rarely exact.
std::vector<Vertex> rounded(const std::vector<PointF>& points) {
    std::vector<Vertex> vertices;
    const auto snap = [&](double PointF::* axis, std::int64_t Vertex::* whole, std::size_t i) {
        for (const std::size_t other : {i - 1, i + 1 == points.size() ? 0 : i}) {
            if (other < i && std::abs(points[i].*axis - points[other].*axis) < 0.5)
                return vertices[other].*whole;
        }
        // Keeps the cast defined. A clamped value is out of range for a world, and fails later.
        constexpr double bound = 1e15;
        return static_cast<std::int64_t>(
            std::floor(std::clamp(points[i].*axis, -bound, bound) + 0.5));
    };
    for (std::size_t i = 0; i < points.size(); ++i) {
        vertices.push_back({snap(&PointF::x, &Vertex::x, i), snap(&PointF::y, &Vertex::y, i)});
    }
    return vertices;
}

Boxes segment_boxes(std::span<const Vertex> path) {
    Boxes boxes;
    for (std::size_t i = 1; i < path.size(); ++i) {
        const auto [left, right] = std::minmax(path[i - 1].x, path[i].x);
        const auto [top, bottom] = std::minmax(path[i - 1].y, path[i].y);
        if (left != right && top != bottom) {
            boxes.unsupported = "a slope";
        } else if (left != right || top != bottom) {
            const PixelRect line{left, top, std::max(right, left + 1), std::max(bottom, top + 1)};
            if (boxes.rects.empty() || boxes.rects.back() != line) boxes.rects.push_back(line);
        }
    }
    if (boxes.rects.empty() && boxes.unsupported.empty())
        boxes.unsupported = "a shape with no size";
    return boxes;
}

// Decomposes a closed rectilinear polygon into rectangles, by a scanline and the even-odd rule.
// A rectangle is extended through the rows that have the same span, so no seam acts as a floor.
std::vector<PixelRect> decompose(std::span<const Vertex> path) {
    std::set<std::int64_t> scanlines;
    for (const Vertex& vertex : path) scanlines.insert(vertex.y);
    std::vector<PixelRect> rects;
    std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> last_between;
    for (auto top = scanlines.begin(), bottom = std::next(top); bottom != scanlines.end();
         top = bottom++) {
        std::vector<std::int64_t> edges;
        for (std::size_t i = 1; i < path.size(); ++i) {
            if ((path[i - 1].y <= *top) != (path[i].y <= *top)) edges.push_back(path[i].x);
        }
        std::ranges::sort(edges);
        for (std::size_t i = 1; i < edges.size(); i += 2) {
            if (edges[i - 1] == edges[i]) continue;
            const auto [last, is_new] = last_between.try_emplace({edges[i - 1], edges[i]});
            if (is_new || rects[last->second].bottom != *top) {
                last->second = rects.size();
                rects.push_back({edges[i - 1], *top, edges[i], *top});
            }
            rects[last->second].bottom = *bottom;
        }
    }
    return rects;
}

}  // namespace

ObjectShape ObjectShape::rectangle(PointF size) {
    return {.vertices = {{0, 0}, {size.x, 0}, size, {0, size.y}}};
}

ObjectShape ObjectShape::transformed(const Transform2d& transform) const {
    ObjectShape result = *this;
    for (PointF& vertex : result.vertices) vertex = transform(vertex);
    return result;
}

PixelRect top_left_pixel(const ObjectShape& shape) {
    const std::vector<Vertex> vertices = rounded(shape.vertices);
    const std::int64_t left = std::ranges::min(vertices, {}, &Vertex::x).x;
    const std::int64_t top = std::ranges::min(vertices, {}, &Vertex::y).y;
    return {left, top, left + 1, top + 1};
}

Boxes to_boxes(const ObjectShape& shape) {
    if (!shape.unsupported.empty()) return {.unsupported = shape.unsupported};
    std::vector<Vertex> path = rounded(shape.vertices);
    if (!shape.closed) return segment_boxes(path);
    if (path.size() > polygon_vertices_max)
        return {.unsupported = fmt::format("a polygon of over {} corners", polygon_vertices_max)};
    path.push_back(path.front());
    Boxes edges = segment_boxes(path);
    if (!edges.unsupported.empty()) return {.unsupported = edges.unsupported};
    std::vector<PixelRect> rects = decompose(path);
    return rects.empty() ? edges : Boxes{std::move(rects)};
}

}  // namespace bitstep::levels
