#include "scene_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "bitstep/limits.hpp"
#include "json_value.hpp"

namespace bitstep::levels {

namespace {

std::int64_t round_down(std::int64_t pixel, std::int64_t tile) {
    return pixel - (pixel % tile + tile) % tile;
}

}  // namespace

PixelRect PixelRect::united(const PixelRect& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
}

bool SceneBuilder::PendingActor::merge(const PendingActor& next) {
    const PixelRect& other = next.rect;
    const bool is_beside =
        rect.right == other.left && rect.top == other.top && rect.bottom == other.bottom;
    // Each one-way cell has its own floor, so only triggers merge downwards.
    const bool is_below = role == LayerRole::trigger && rect.bottom == other.top &&
                          rect.left == other.left && rect.right == other.right;
    if (!(is_beside || is_below) || role != next.role || name != next.name) return false;
    rect = rect.united(other);
    return true;
}

void SceneBuilder::warn(const std::string& layer, const std::string& message) {
    warn(fmt::format("layer \"{}\": {}", layer, message));
}

void SceneBuilder::warn(const std::string& message) {
    if (warned_.insert(message).second) warnings_.push_back(message);
}

void SceneBuilder::add_actor(const PixelRect& rect, LayerRole role, const std::string& name) {
    append(actors_, {rect, role, name});
}

void SceneBuilder::append(std::vector<PendingActor>& list, PendingActor actor) {
    if (actors_.size() + trigger_cells_.size() == actors_max)
        fail(fmt::format("the level needs more than the {} actors of a world", actors_max));
    name_bytes_ += actor.name.size();
    if (name_bytes_ > name_bytes_max)
        fail(fmt::format("the actors' names take more than a world's {} bytes", name_bytes_max));
    list.push_back(std::move(actor));
}

void SceneBuilder::append_or_merge(std::vector<PendingActor>& list, PendingActor actor) {
    if (list.empty() || !list.back().merge(actor)) append(list, std::move(actor));
}

PixelRect SceneBuilder::bounds_with_actors(PixelRect start) const {
    for (const PendingActor& actor : actors_) start = start.united(actor.rect);
    return start;
}

void SceneBuilder::create_map(const PixelRect& extent, std::int64_t tile) {
    tile_ = tile;
    extent_ = {round_down(extent.left, tile), round_down(extent.top, tile),
               -round_down(-extent.right, tile), -round_down(-extent.bottom, tile)};
    const std::int64_t columns = (extent_.right - extent_.left) / tile;
    const std::int64_t rows = (extent_.bottom - extent_.top) / tile;
    if (columns > map_side_max || rows > map_side_max || columns * rows > map_cells_max) {
        fail(fmt::format(
            "the level is {} x {} cells of {} px; a map has at most {} a side and {} in all",
            columns, rows, tile, map_side_max, map_cells_max));
    }
    rows_.assign(rows, std::string(columns, open_glyph));
}

void SceneBuilder::add_cell(const PixelRect& rect, LayerRole role, const std::string& layer) {
    if (role == LayerRole::none) return;
    if (role == LayerRole::marker) return add_actor(rect, role, layer);
    if (role == LayerRole::trigger) return append_or_merge(trigger_cells_, {rect, role, layer});
    if (rect.left % tile_ == 0 && rect.top % tile_ == 0 && extent_.united(rect) == extent_)
        return fill_cells(rect, role);
    const std::size_t before = actors_.size();
    append_or_merge(actors_, {rect, role, layer});
    if (actors_.size() != before) warn(layer, "cells that lie off the map's grid became actors");
}

void SceneBuilder::fill_cells(const PixelRect& rect, LayerRole role) {
    // Only the top of a one-way cell is a floor, however many of the map's rows it spans.
    const std::int64_t bottom = role == LayerRole::solid ? rect.bottom : rect.top + tile_;
    for (std::int64_t y = rect.top; y < bottom; y += tile_) {
        for (std::int64_t x = rect.left; x < rect.right; x += tile_) {
            char& cell = rows_[(y - extent_.top) / tile_][(x - extent_.left) / tile_];
            if (cell != wall_glyph) cell = role == LayerRole::solid ? wall_glyph : one_way_glyph;
        }
    }
}

// A rectangle of cells becomes one trigger, which a body enters once. The cells are sorted first,
// so the result does not depend on how the file divides a layer into chunks.
void SceneBuilder::merge_trigger_cells() {
    const auto merge_in_order = [&](const auto& key) {
        std::ranges::sort(trigger_cells_, {}, key);
        std::vector<PendingActor> merged;
        for (PendingActor& cell : trigger_cells_) {
            if (merged.empty() || !merged.back().merge(cell)) merged.push_back(std::move(cell));
        }
        trigger_cells_ = std::move(merged);
    };
    merge_in_order([](const PendingActor& a) {
        return std::tie(a.name, a.rect.top, a.rect.left, a.rect.bottom, a.rect.right);
    });
    merge_in_order([](const PendingActor& a) {
        return std::tie(a.name, a.rect.left, a.rect.right, a.rect.top, a.rect.bottom);
    });
    actors_.insert(actors_.end(), trigger_cells_.begin(), trigger_cells_.end());
}

ActorPatch SceneBuilder::to_patch(const PendingActor& actor) const {
    const PixelRect& rect = actor.rect;
    const auto pixels = [&](std::int64_t value) {
        if (std::abs(value) > pixel_max) {
            fail(fmt::format("\"{}\" at ({}, {}) is beyond the range of 2^30 pixels", actor.name,
                             rect.left, rect.top));
        }
        return static_cast<std::int32_t>(value);
    };
    ActorPatch patch{
        .name = actor.name,
        .position2d = PointPatch{pixels(rect.left - extent_.left), pixels(rect.top - extent_.top)}};
    if (actor.role == LayerRole::marker) return patch;
    Collider2dPatch collider{.w = pixels(rect.right - rect.left),
                             .h = pixels(rect.bottom - rect.top)};
    if (actor.role == LayerRole::one_way) collider.one_way = true;
    if (actor.role == LayerRole::trigger) collider.is_trigger = true;
    patch.collider2d = collider;
    return patch;
}

Imported SceneBuilder::finish() && {
    merge_trigger_cells();
    Imported result{.shift = {static_cast<std::int32_t>(-extent_.left),
                              static_cast<std::int32_t>(-extent_.top)}};
    result.scene.solids = Solids{static_cast<std::int32_t>(tile_), wall_glyph, one_way_glyph};
    result.scene.map.assign(rows_.begin(), rows_.end());
    for (const PendingActor& actor : actors_) result.scene.actors.push_back(to_patch(actor));
    const auto is_open = [](const std::string& row) {
        return row.find_first_not_of(open_glyph) == std::string::npos;
    };
    if (actors_.empty() && std::ranges::all_of(rows_, is_open))
        warn("the chosen layers hold nothing to collide with");
    result.warnings = std::move(warnings_);
    return result;
}

}  // namespace bitstep::levels
