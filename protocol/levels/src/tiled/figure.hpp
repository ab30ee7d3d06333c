#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "canvas.hpp"
#include "node.hpp"

namespace bitstep::levels {

struct Spot {
    double x = 0;
    double y = 0;
};

/// A Tiled object, which takes what it does not say itself from its template.
struct TiledObject {
    Node own;
    std::optional<Node> base;

    [[nodiscard]] std::optional<Node> find(std::string_view key) const;
    [[nodiscard]] std::string text(std::string_view key) const;
    [[nodiscard]] double number(std::string_view key) const;
    /// From the object's own coordinates to its layer's.
    [[nodiscard]] Spot placed(Spot local) const;
};

/// The outline of an object.
struct Figure {
    std::vector<Spot> corners;
    bool closed = true;
    /// What it is, such as "an ellipse", if it has no corners.
    std::string other;

    static Figure rectangle(Spot size);
    /// In its layer's coordinates. It is not for tile objects.
    static Figure of(const TiledObject& object);
};

struct Boxes {
    std::vector<Area> areas;
    /// What the areas leave out, such as "a slope", or empty.
    std::string lost;
};

/// A figure in whole pixels. A level or upright line is one pixel thick, below it or to its right.
[[nodiscard]] Boxes boxes_of(const Figure& figure);

}  // namespace bitstep::levels
