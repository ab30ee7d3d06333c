#pragma once

#include <functional>
#include <string>
#include <vector>

#include "scene_builder.hpp"

namespace bitstep::levels {

struct PointF {
    double x = 0;
    double y = 0;
};

using Transform2d = std::function<PointF(PointF)>;

/// The outline of a Tiled object, as a polygon or a polyline.
struct ObjectShape {
    /// Never empty. A shape such as an ellipse has the corners of its bounding box.
    std::vector<PointF> vertices;
    bool closed = true;
    /// What the shape is, such as "an ellipse", if boxes cannot express it.
    std::string unsupported;

    static ObjectShape rectangle(PointF size);
    [[nodiscard]] ObjectShape transformed(const Transform2d& transform) const;
};

struct Boxes {
    std::vector<PixelRect> rects;
    /// What the rectangles leave out, such as "a slope", or empty.
    std::string unsupported;
};

/// The shape as rectangles of whole pixels. A horizontal or vertical line is one pixel thick.
[[nodiscard]] Boxes to_boxes(const ObjectShape& shape);
/// The pixel at the top left corner of the shape's bounding box.
[[nodiscard]] PixelRect top_left_pixel(const ObjectShape& shape);

}  // namespace bitstep::levels
