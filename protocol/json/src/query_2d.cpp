// The queries and tests on rectangles of pixels.
#include <algorithm>
#include <variant>

#include "bitstep/internal/utf8.hpp"
#include "bitstep/internal/wording.hpp"
#include "queries.hpp"

namespace bitstep::json {
namespace {

Rect read_rect(ObjectReader& object) {
    Rect rect;
    object.required("x", rect.x);
    object.required("y", rect.y);
    object.required("w", rect.w);
    object.required("h", rect.h);
    return rect;
}

using Shape2d = std::variant<Rect, Circle>;

/// A point is a circle of radius 0: the two overlap the same shapes.
Shape2d read_shape_2d(ObjectReader& object) {
    if (member(object.tree(), "w") != nullptr || member(object.tree(), "h") != nullptr) {
        return read_rect(object);
    }
    Circle circle;
    object.required("x", circle.x);
    object.required("y", circle.y);
    object.optional("r", circle.r);
    return circle;
}

/// How many of a row's or a column's cells a span of pixels overlaps.
std::int64_t cells_spanned(std::int64_t start, std::int64_t size, std::int64_t tile,
                           std::int64_t cells) {
    const std::int64_t low = std::max<std::int64_t>(start, 0);
    const std::int64_t high = std::min(start + size, cells * tile);
    return low < high ? (high - 1) / tile - low / tile + 1 : 0;
}

std::uint64_t count_cells(const World& world, const Rect& rect) {
    const std::optional<Solids> solids = world.solids();
    if (!solids) return 0;
    return cells_spanned(rect.x, rect.w, solids->tile, world.map_width()) *
           cells_spanned(rect.y, rect.h, solids->tile, world.map_height());
}

}  // namespace

Query read_rect_query(ObjectReader& params) {
    const Rect rect = read_nested(params, "rect", read_rect);
    std::uint32_t layer = 0;
    std::uint32_t mask = 0;
    params.optional("layer", layer);
    params.optional("mask", mask);
    return [=](const World& world) {
        return result_at_tick(
            world, [&](Writer& out) { out.field("actors", world.query_rect(rect, layer, mask)); });
    };
}

Query read_cells_query(ObjectReader& params) {
    return [rect = read_nested(params, "rect", read_rect)](const World& world) -> QueryAnswer {
        if (count_cells(world, rect) > query_items_max) {
            return limit_error("the rectangle covers " +
                               internal::over_limit(query_items_max, "cells"));
        }
        return result_at_tick(world, [&](Writer& out) {
            out.key("cells").begin_array();
            for (const Cell& cell : world.query_cells(rect)) {
                out.begin_object().field("x", cell.x).field("y", cell.y);
                out.field("glyph", internal::to_utf8({&cell.glyph, 1})).end_object();
            }
            out.end_array();
        });
    };
}

std::string answer_overlaps_2d(ObjectReader& params) {
    const Shape2d a = read_nested(params, "a", read_shape_2d);
    const Shape2d b = read_nested(params, "b", read_shape_2d);
    const auto test = [](const auto& first, const auto& second) {
        if constexpr (requires { overlaps(first, second); }) {
            return overlaps(first, second);
        } else {
            return overlaps(second, first);
        }
    };
    std::string text;
    Writer{text}.begin_object().field("overlaps", std::visit(test, a, b)).end_object();
    return text;
}

}  // namespace bitstep::json
