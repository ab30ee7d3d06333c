// The LDtk format: https://ldtk.io/json
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "bitstep/limits.hpp"
#include "formats.hpp"
#include "selection.hpp"

namespace bitstep::levels {

namespace {

std::int64_t ldtk_pixels(const JsonValue& value) {
    return value.integer(-pixel_max, pixel_max);
}

std::pair<JsonValue, JsonValue> x_and_y(const JsonValue& pair) {
    const std::vector<JsonValue> items = pair.items();
    if (items.size() != 2) pair.fail("expected two numbers");
    return {items[0], items[1]};
}

JsonValue choose_level(const JsonValue& project, const Options& options, SceneBuilder& builder) {
    std::vector<JsonValue> levels = project.items_or_empty("levels");
    for (const JsonValue& world : project.items_or_empty("worlds")) {
        for (const JsonValue& level : world.items_or_empty("levels")) levels.push_back(level);
    }
    if (project.find("layerInstances")) levels = {project};
    if (levels.empty()) fail("the project has no levels");
    std::vector<std::string> names;
    names.reserve(levels.size());
    for (const JsonValue& level : levels) names.push_back(level["identifier"].text());

    if (!options.level) {
        if (levels.size() > 1)
            builder.warn("no level was chosen, so this is the first of " + quoted_list(names));
        return levels.front();
    }
    const std::string& wanted = *options.level;
    if (std::ranges::count(names, wanted) > 1) {
        fail(fmt::format("several worlds have a level \"{}\"; choose by iid or by number", wanted));
    }
    for (std::size_t index = 0; index < levels.size(); ++index) {
        // An identifier cannot start with a digit.
        if (wanted == names[index] || wanted == std::to_string(index) ||
            wanted == levels[index].text_or("iid", names[index])) {
            return levels[index];
        }
    }
    fail(fmt::format("no level \"{}\"; the levels are {}", wanted, quoted_list(names)));
}

JsonValue load_if_external(const JsonValue& level, const Options& options) {
    const std::optional<JsonValue> path = level.find("externalRelPath");
    if (!path || level.find("layerInstances")) return level;
    const Result<std::string> text = read_external(options, path->text());
    const Result<JsonValue> loaded = text ? JsonValue::parse(*text, path->text()) : text.error();
    if (!loaded) path->fail(fmt::format("{}: {}", path->text(), loaded.error().text()));
    return *loaded;
}

std::vector<JsonValue> definitions(const JsonValue& project, std::string_view kind) {
    const std::optional<JsonValue> defs = project.find("defs");
    return defs ? defs->items_or_empty(kind) : std::vector<JsonValue>{};
}

/// Each IntGrid value's number, and then its identifier and its group's, where it has them.
using ValueLabels = std::map<std::uint32_t, Labels>;

ValueLabels labels_of_values(const JsonValue& project, const std::string& layer) {
    ValueLabels all;
    for (const JsonValue& definition : definitions(project, "layers")) {
        if (definition["identifier"].text() != layer) continue;
        std::map<double, std::string> groups;
        for (const JsonValue& group : definition.items_or_empty("intGridValuesGroups")) {
            groups[group["uid"].number()] = group.text_or("identifier", "");
        }
        for (const JsonValue& value : definition.items_or_empty("intGridValues")) {
            const auto number = static_cast<std::uint32_t>(value["value"].integer(0, UINT32_MAX));
            all[number] = {std::to_string(number), value.text_or("identifier", ""),
                           groups[value.number_or("groupUid", 0)]};
            std::erase(all[number], "");
        }
    }
    return all;
}

// An entity's identifier, and each of its fields as a custom property.
Labels labels_of_entity(const JsonValue& entity) {
    Labels labels{entity["__identifier"].text()};
    for (const JsonValue& field : entity.items_or_empty("fieldInstances")) {
        const std::optional<JsonValue> value = field.find("__value");
        if (const auto text = value ? value->scalar_text() : std::nullopt)
            labels.push_back(property_label(field["__identifier"].text(), *text));
    }
    return labels;
}

// An entity's `px` is the position of its pivot, which is a fraction of its size. LDtk rounds the
// edge itself, and not the edge's distance from the pivot.
std::int64_t entity_edge(const JsonValue& position, const JsonValue& pivot, std::int64_t size) {
    return std::llround(static_cast<double>(ldtk_pixels(position)) -
                        pivot.number() * static_cast<double>(size));
}

class LdtkLayer {
public:
    LdtkLayer(const JsonValue& layer, std::size_t index, LayerSelection& selection,
              SceneBuilder& builder)
        : layer_(layer),
          index_(index),
          selection_(selection),
          builder_(builder),
          name_(layer["__identifier"].text()),
          grid_(layer["__gridSize"].integer(1, tile_size_max)),
          x_(std::llround(layer.number_or("__pxTotalOffsetX", 0))),
          y_(std::llround(layer.number_or("__pxTotalOffsetY", 0))) {}

    void read(const JsonValue& project) {
        const JsonValue type = layer_["__type"];
        if (type.text() == "IntGrid") return read_int_grid(labels_of_values(project, name_));
        if (type.text() == "Tiles") return read_tiles(layer_["gridTiles"]);
        if (type.text() == "AutoLayer") return read_tiles(layer_["autoLayerTiles"]);
        if (type.text() == "Entities") return read_entities(definitions(project, "entities"));
        type.fail("expected IntGrid, Tiles, AutoLayer or Entities");
    }

private:
    void add_cell(std::int64_t x, std::int64_t y, LayerRole role) {
        builder_.add_cell({x_ + x, y_ + y, x_ + x + grid_, y_ + y + grid_}, role, name_);
    }

    void read_int_grid(ValueLabels labels) {
        // A value that is defined may be chosen, even if this level does not use it.
        for (const auto& defined : labels) selection_.role_of(index_, defined.second);
        const std::int64_t columns = layer_["__cWid"].integer(0, map_side_max);
        const std::int64_t rows = layer_["__cHei"].integer(0, map_side_max);
        const std::vector<std::uint32_t> values = layer_["intGridCsv"].cell_values(columns * rows);
        std::map<std::uint32_t, LayerRole> used;
        for (std::int64_t cell = 0; cell < columns * rows; ++cell) {
            const std::uint32_t value = values[cell];
            if (value == 0) continue;
            if (!used.contains(value)) {
                labels.try_emplace(value, std::vector{std::to_string(value)});
                used[value] = selection_.role_of(index_, labels[value]);
            }
            add_cell(cell % columns * grid_, cell / columns * grid_, used[value]);
        }
        if (used.size() < 2 || !selection_.collides_whole(index_)) return;
        std::vector<std::string> names;
        names.reserve(used.size());
        for (const auto& each : used)
            names.push_back(fmt::format("{}", fmt::join(labels[each.first], " ")));
        builder_.warn(
            name_,
            fmt::format("all of its values were taken: {}; choose some as in {}:{},{}",
                        quoted_list(names), name_, used.begin()->first, used.rbegin()->first));
    }

    void read_tiles(const JsonValue& tiles) {
        for (const JsonValue& tile : tiles.items()) {
            const auto [x, y] = x_and_y(tile["px"]);
            const std::string id = std::to_string(tile["t"].integer(0, INT32_MAX));
            add_cell(ldtk_pixels(x), ldtk_pixels(y), selection_.role_of(index_, {id}));
        }
    }

    void read_entities(const std::vector<JsonValue>& defined) {
        for (const JsonValue& entity : defined)
            selection_.role_of(index_, {entity["identifier"].text()});
        for (const JsonValue& entity : layer_["entityInstances"].items()) {
            const std::string name = entity["__identifier"].text();
            const LayerRole role = selection_.role_of(index_, labels_of_entity(entity));
            if (role == LayerRole::none) continue;
            const std::int64_t width = entity["width"].integer(1, pixel_max);
            const std::int64_t height = entity["height"].integer(1, pixel_max);
            const auto [x, y] = x_and_y(entity["px"]);
            const auto [pivot_x, pivot_y] = x_and_y(entity["__pivot"]);
            const std::int64_t left = x_ + entity_edge(x, pivot_x, width);
            const std::int64_t top = y_ + entity_edge(y, pivot_y, height);
            builder_.add_actor({left, top, left + width, top + height}, role, name);
        }
    }

    const JsonValue& layer_;
    std::size_t index_;
    LayerSelection& selection_;
    SceneBuilder& builder_;
    std::string name_;
    std::int64_t grid_;
    std::int64_t x_;
    std::int64_t y_;
};

}  // namespace

void import_ldtk(const JsonValue& project, const Options& options, SceneBuilder& builder) {
    const JsonValue level = load_if_external(choose_level(project, options, builder), options);
    const std::vector<JsonValue> layers = level["layerInstances"].items();
    std::vector<LayerPath> paths;
    paths.reserve(layers.size());
    for (const JsonValue& layer : layers) paths.push_back({layer["__identifier"].text()});
    LayerSelection selection{options, paths};

    // Each layer has its own cell size, and the map's cell size must divide them all.
    std::int64_t cell_gcd = 0;
    std::int64_t last_grid = 0;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (!selection.includes(index)) continue;
        last_grid = layers[index]["__gridSize"].integer(1, tile_size_max);
        if (layers[index]["__type"].text() != "Entities") cell_gcd = std::gcd(cell_gcd, last_grid);
    }
    builder.create_map(
        {0, 0, level["pxWid"].integer(1, pixel_max), level["pxHei"].integer(1, pixel_max)},
        cell_gcd != 0 ? cell_gcd : last_grid);
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (selection.includes(index))
            LdtkLayer{layers[index], index, selection, builder}.read(project);
    }
    selection.check_values();
}

}  // namespace bitstep::levels
