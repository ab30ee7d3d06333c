#include "tiled/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <span>
#include <utility>

namespace bitstep::levels {

namespace {

// Filling takes time by the square of the corners.
constexpr std::size_t polygon_corners_max = 1000;

struct Corner {
    std::int64_t x;
    std::int64_t y;
};

// An edge that was drawn by hand still counts as level or upright if it is off by under half a
// pixel, wherever its ends would round to.
std::vector<Corner> rounded(const std::vector<Spot>& spots) {
    std::vector<Corner> corners;
    const auto snap = [&](double Spot::* axis, std::int64_t Corner::* whole, std::size_t i) {
        for (const std::size_t other : {i - 1, i + 1 == spots.size() ? 0 : i}) {
            if (other < i && std::abs(spots[i].*axis - spots[other].*axis) < 0.5)
                return corners[other].*whole;
        }
        // Far beyond any position that a world allows, so it is refused later.
        constexpr double bound = 1e15;
        return static_cast<std::int64_t>(
            std::floor(std::clamp(spots[i].*axis, -bound, bound) + 0.5));
    };
    for (std::size_t i = 0; i < spots.size(); ++i) {
        corners.push_back({snap(&Spot::x, &Corner::x, i), snap(&Spot::y, &Corner::y, i)});
    }
    return corners;
}

Boxes trace(std::span<const Corner> path) {
    Boxes boxes;
    for (std::size_t i = 1; i < path.size(); ++i) {
        const auto [left, right] = std::minmax(path[i - 1].x, path[i].x);
        const auto [top, bottom] = std::minmax(path[i - 1].y, path[i].y);
        if (left != right && top != bottom) {
            boxes.lost = "a slope";
        } else if (left != right || top != bottom) {
            const Area line{left, top, std::max(right, left + 1), std::max(bottom, top + 1)};
            if (boxes.areas.empty() || boxes.areas.back() != line) boxes.areas.push_back(line);
        }
    }
    if (boxes.areas.empty() && boxes.lost.empty()) boxes.lost = "a shape with no size";
    return boxes;
}

// Cuts a closed path of level and upright edges into bands, and fills each between pairs of edges.
// A box grows down through the bands that repeat it, so that it has no false floor inside.
std::vector<Area> fill(std::span<const Corner> path) {
    std::set<std::int64_t> levels;
    for (const Corner& corner : path) levels.insert(corner.y);
    std::vector<Area> areas;
    std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> last_between;
    for (auto top = levels.begin(), bottom = std::next(top); bottom != levels.end();
         top = bottom++) {
        std::vector<std::int64_t> edges;
        for (std::size_t i = 1; i < path.size(); ++i) {
            if ((path[i - 1].y <= *top) != (path[i].y <= *top)) edges.push_back(path[i].x);
        }
        std::ranges::sort(edges);
        for (std::size_t i = 1; i < edges.size(); i += 2) {
            if (edges[i - 1] == edges[i]) continue;
            const auto [last, is_new] = last_between.try_emplace({edges[i - 1], edges[i]});
            if (is_new || areas[last->second].bottom != *top) {
                last->second = areas.size();
                areas.push_back({edges[i - 1], *top, edges[i], *top});
            }
            areas[last->second].bottom = *bottom;
        }
    }
    return areas;
}

Figure local_figure(const TiledObject& object) {
    for (const auto& [key, what] :
         {std::pair{"ellipse", "an ellipse"}, {"capsule", "a capsule"}, {"point", "a point"}}) {
        const std::optional<Node> mark = object.find(key);
        if (mark && mark->flag()) return {.other = what};
    }
    if (object.find("text")) return {.other = "text"};
    const std::optional<Node> polygon = object.find("polygon");
    const std::optional<Node> points = polygon ? polygon : object.find("polyline");
    if (!points) return Figure::rectangle({object.number("width"), object.number("height")});
    Figure figure{.closed = polygon.has_value()};
    for (const Node& point : points->items())
        figure.corners.push_back({point["x"].number(), point["y"].number()});
    return figure;
}

}  // namespace

std::optional<Node> TiledObject::find(std::string_view key) const {
    std::optional<Node> value = own.find(key);
    return value || !base ? value : base->find(key);
}

std::string TiledObject::text(std::string_view key) const {
    const std::optional<Node> value = find(key);
    return value ? value->text() : "";
}

double TiledObject::number(std::string_view key) const {
    const std::optional<Node> value = find(key);
    return value ? value->number() : 0;
}

Spot TiledObject::placed(Spot local) const {
    // Clockwise on the screen, about the object's position. A quarter turn must be exact.
    const double radians = number("rotation") * std::numbers::pi / 180;
    const auto exact = [](double value) { return std::abs(value) < 1e-12 ? 0 : value; };
    const double sine = exact(std::sin(radians));
    const double cosine = exact(std::cos(radians));
    return {own["x"].number() + local.x * cosine - local.y * sine,
            own["y"].number() + local.x * sine + local.y * cosine};
}

Figure Figure::rectangle(Spot size) {
    return {.corners = {{0, 0}, {size.x, 0}, size, {0, size.y}}};
}

Figure Figure::of(const TiledObject& object) {
    Figure figure = local_figure(object);
    for (Spot& corner : figure.corners) corner = object.placed(corner);
    return figure;
}

Boxes boxes_of(const Figure& figure) {
    if (!figure.other.empty()) return {.lost = figure.other};
    std::vector<Corner> path = rounded(figure.corners);
    if (!figure.closed || path.empty()) return trace(path);
    if (path.size() > polygon_corners_max)
        return {.lost = fmt::format("a polygon of over {} corners", polygon_corners_max)};
    path.push_back(path.front());
    Boxes edges = trace(path);
    if (!edges.lost.empty()) return {.lost = edges.lost};
    std::vector<Area> areas = fill(path);
    return areas.empty() ? edges : Boxes{std::move(areas)};
}

}  // namespace bitstep::levels
