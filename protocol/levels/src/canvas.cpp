#include "canvas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "bitstep/limits.hpp"
#include "node.hpp"

namespace bitstep::levels {

namespace {

std::int64_t round_down(std::int64_t pixel, std::int64_t tile) {
    return pixel - (pixel % tile + tile) % tile;
}

}  // namespace

Area Area::joined(const Area& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
}

void Canvas::warn(const std::string& layer, const std::string& message) {
    warn(fmt::format("layer \"{}\": {}", layer, message));
}

void Canvas::warn(const std::string& message) {
    if (warned_.insert(message).second) warnings_.push_back(message);
}

void Canvas::add_box(const Area& area, Surface surface, const std::string& name) {
    if (boxes_.size() == actors_max)
        refuse(fmt::format("the level needs more than the {} actors of a world", actors_max));
    boxes_.push_back({area, surface, name});
}

Area Canvas::around_boxes(Area start) const {
    for (const Slab& box : boxes_) start = start.joined(box.area);
    return start;
}

void Canvas::lay_out(const Area& extent, std::int64_t tile) {
    tile_ = tile;
    extent_ = {round_down(extent.left, tile), round_down(extent.top, tile),
               -round_down(-extent.right, tile), -round_down(-extent.bottom, tile)};
    const std::int64_t columns = (extent_.right - extent_.left) / tile;
    const std::int64_t rows = (extent_.bottom - extent_.top) / tile;
    if (columns > map_side_max || rows > map_side_max || columns * rows > map_cells_max) {
        refuse(fmt::format(
            "the level is {} x {} cells of {} px; a map has at most {} a side and {} in all",
            columns, rows, tile, map_side_max, map_cells_max));
    }
    rows_.assign(rows, std::string(columns, open_glyph));
}

void Canvas::add_cell(const Area& area, Surface surface, const std::string& layer) {
    if (surface == Surface::none) return;
    if (area.left % tile_ == 0 && area.top % tile_ == 0 && extent_.joined(area) == extent_) {
        paint(area, surface);
        return;
    }
    if (!boxes_.empty() && boxes_.back().surface == surface && boxes_.back().name == layer) {
        Area& run = boxes_.back().area;
        if (run.right == area.left && run.top == area.top && run.bottom == area.bottom) {
            run.right = area.right;
            return;
        }
    }
    warn(layer, "cells that lie off the map's grid became actors");
    add_box(area, surface, layer);
}

void Canvas::paint(const Area& area, Surface surface) {
    // Only the top of a one-way cell is a floor, however many of the map's rows it spans.
    const std::int64_t bottom = surface == Surface::solid ? area.bottom : area.top + tile_;
    for (std::int64_t y = area.top; y < bottom; y += tile_) {
        for (std::int64_t x = area.left; x < area.right; x += tile_) {
            char& cell = rows_[(y - extent_.top) / tile_][(x - extent_.left) / tile_];
            if (cell != wall_glyph) cell = surface == Surface::solid ? wall_glyph : one_way_glyph;
        }
    }
}

ActorPatch Canvas::actor_for(const Slab& box) const {
    const auto pixels = [&](std::int64_t value) {
        if (std::abs(value) > pixel_max) {
            refuse(fmt::format("\"{}\" at ({}, {}) is beyond the range of 2^30 pixels", box.name,
                               box.area.left, box.area.top));
        }
        return static_cast<std::int32_t>(value);
    };
    Collider2dPatch collider{.w = pixels(box.area.right - box.area.left),
                             .h = pixels(box.area.bottom - box.area.top)};
    if (box.surface == Surface::one_way) collider.one_way = true;
    return {.name = box.name,
            .position2d = PointPatch{pixels(box.area.left - extent_.left),
                                     pixels(box.area.top - extent_.top)},
            .collider2d = collider};
}

Imported Canvas::finish() && {
    Imported result{.shift = {static_cast<std::int32_t>(-extent_.left),
                              static_cast<std::int32_t>(-extent_.top)}};
    result.scene.solids = Solids{static_cast<std::int32_t>(tile_), wall_glyph, one_way_glyph};
    result.scene.map.assign(rows_.begin(), rows_.end());
    for (const Slab& box : boxes_) result.scene.actors.push_back(actor_for(box));
    const auto is_open = [](const std::string& row) {
        return row.find_first_not_of(open_glyph) == std::string::npos;
    };
    if (boxes_.empty() && std::ranges::all_of(rows_, is_open))
        warn("the chosen layers hold nothing to collide with");
    result.warnings = std::move(warnings_);
    return result;
}

}  // namespace bitstep::levels
