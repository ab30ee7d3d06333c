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

std::int64_t ldtk_pixels(const Node& node) {
    return node.integer(-pixel_max, pixel_max);
}

std::pair<Node, Node> x_and_y(const Node& node) {
    const std::vector<Node> items = node.items();
    if (items.size() != 2) node.refuse("expected two numbers");
    return {items[0], items[1]};
}

Node choose_level(const Node& project, const Options& options, Canvas& canvas) {
    std::vector<Node> levels = project.items_of("levels");
    for (const Node& world : project.items_of("worlds")) {
        for (const Node& level : world.items_of("levels")) levels.push_back(level);
    }
    if (project.find("layerInstances")) levels = {project};
    if (levels.empty()) refuse("the project has no levels");
    std::vector<std::string> names;
    names.reserve(levels.size());
    for (const Node& level : levels) names.push_back(level["identifier"].text());

    if (!options.level) {
        if (levels.size() > 1)
            canvas.warn("no level was chosen, so this is the first of " + listed(names));
        return levels.front();
    }
    const std::string& wanted = *options.level;
    if (std::ranges::count(names, wanted) > 1) {
        refuse(
            fmt::format("several worlds have a level \"{}\"; choose by iid or by number", wanted));
    }
    for (std::size_t index = 0; index < levels.size(); ++index) {
        // An identifier cannot start with a digit.
        if (wanted == names[index] || wanted == std::to_string(index) ||
            wanted == levels[index].text_or("iid", names[index])) {
            return levels[index];
        }
    }
    refuse(fmt::format("no level \"{}\"; the levels are {}", wanted, listed(names)));
}

Node with_layers(const Node& level, const Options& options) {
    const std::optional<Node> path = level.find("externalRelPath");
    if (!path || level.find("layerInstances")) return level;
    const Result<Node> loaded = Node::load(options, path->text());
    if (!loaded) path->refuse(fmt::format("{}: {}", path->text(), loaded.error().text()));
    return *loaded;
}

std::vector<Node> definitions(const Node& project, std::string_view kind) {
    const std::optional<Node> defs = project.find("defs");
    return defs ? defs->items_of(kind) : std::vector<Node>{};
}

/// Each IntGrid value's number, and then its identifier and its group's, where it has them.
using ValueLabels = std::map<std::uint32_t, std::vector<std::string>>;

ValueLabels labels_of_values(const Node& project, const std::string& layer) {
    ValueLabels all;
    for (const Node& definition : definitions(project, "layers")) {
        if (definition["identifier"].text() != layer) continue;
        std::map<double, std::string> groups;
        for (const Node& group : definition.items_of("intGridValuesGroups")) {
            groups[group["uid"].number()] = group.text_or("identifier", "");
        }
        for (const Node& value : definition.items_of("intGridValues")) {
            const auto number = static_cast<std::uint32_t>(value["value"].integer(0, UINT32_MAX));
            all[number] = {std::to_string(number), value.text_or("identifier", ""),
                           groups[value.number_or("groupUid", 0)]};
            std::erase(all[number], "");
        }
    }
    return all;
}

class LdtkLayer {
public:
    LdtkLayer(const Node& layer, std::size_t index, Selection& selection, Canvas& canvas)
        : layer_(layer),
          index_(index),
          selection_(selection),
          canvas_(canvas),
          name_(layer["__identifier"].text()),
          grid_(layer["__gridSize"].integer(1, tile_size_max)),
          x_(std::llround(layer.number_or("__pxTotalOffsetX", 0))),
          y_(std::llround(layer.number_or("__pxTotalOffsetY", 0))) {}

    void read(const Node& project) {
        const Node type = layer_["__type"];
        if (type.text() == "IntGrid") return read_int_grid(labels_of_values(project, name_));
        if (type.text() == "Tiles") return read_tiles(layer_["gridTiles"]);
        if (type.text() == "AutoLayer") return read_tiles(layer_["autoLayerTiles"]);
        if (type.text() == "Entities") return read_entities(definitions(project, "entities"));
        type.refuse("expected IntGrid, Tiles, AutoLayer or Entities");
    }

private:
    void add_cell(std::int64_t x, std::int64_t y, Surface surface) {
        canvas_.add_cell({x_ + x, y_ + y, x_ + x + grid_, y_ + y + grid_}, surface, name_);
    }

    void read_int_grid(ValueLabels labels) {
        // A value that is defined may be chosen, even if this level does not use it.
        for (const auto& defined : labels) selection_.surface_of(index_, defined.second);
        const std::int64_t columns = layer_["__cWid"].integer(0, map_side_max);
        const std::int64_t rows = layer_["__cHei"].integer(0, map_side_max);
        const std::vector<std::uint32_t> values = layer_["intGridCsv"].cell_values(columns * rows);
        std::map<std::uint32_t, Surface> used;
        for (std::int64_t cell = 0; cell < columns * rows; ++cell) {
            const std::uint32_t value = values[cell];
            if (value == 0) continue;
            if (!used.contains(value)) {
                labels.try_emplace(value, std::vector{std::to_string(value)});
                used[value] = selection_.surface_of(index_, labels[value]);
            }
            add_cell(cell % columns * grid_, cell / columns * grid_, used[value]);
        }
        if (used.size() < 2 || !selection_.includes_whole(index_)) return;
        std::vector<std::string> names;
        names.reserve(used.size());
        for (const auto& each : used)
            names.push_back(fmt::format("{}", fmt::join(labels[each.first], " ")));
        canvas_.warn(name_,
                     fmt::format("all of its values were taken: {}; choose some as in {}:{},{}",
                                 listed(names), name_, used.begin()->first, used.rbegin()->first));
    }

    void read_tiles(const Node& tiles) {
        for (const Node& tile : tiles.items()) {
            const auto [x, y] = x_and_y(tile["px"]);
            const std::string id = std::to_string(tile["t"].integer(0, INT32_MAX));
            add_cell(ldtk_pixels(x), ldtk_pixels(y), selection_.surface_of(index_, {id}));
        }
    }

    void read_entities(const std::vector<Node>& defined) {
        for (const Node& entity : defined)
            selection_.surface_of(index_, {entity["identifier"].text()});
        for (const Node& entity : layer_["entityInstances"].items()) {
            const std::string name = entity["__identifier"].text();
            const Surface surface = selection_.surface_of(index_, {name});
            if (surface == Surface::none) continue;
            const std::int64_t width = entity["width"].integer(1, pixel_max);
            const std::int64_t height = entity["height"].integer(1, pixel_max);
            // `px` is where the pivot is, and the pivot is a fraction of the size.
            const auto start = [](const Node& place, const Node& pivot, std::int64_t size) {
                return ldtk_pixels(place) -
                       std::llround(pivot.number() * static_cast<double>(size));
            };
            const auto [x, y] = x_and_y(entity["px"]);
            const auto [pivot_x, pivot_y] = x_and_y(entity["__pivot"]);
            const std::int64_t left = x_ + start(x, pivot_x, width);
            const std::int64_t top = y_ + start(y, pivot_y, height);
            canvas_.add_box({left, top, left + width, top + height}, surface, name);
        }
    }

    const Node& layer_;
    std::size_t index_;
    Selection& selection_;
    Canvas& canvas_;
    std::string name_;
    std::int64_t grid_;
    std::int64_t x_;
    std::int64_t y_;
};

}  // namespace

void import_ldtk(const Node& project, const Options& options, Canvas& canvas) {
    const Node level = with_layers(choose_level(project, options, canvas), options);
    const std::vector<Node> layers = level["layerInstances"].items();
    std::vector<LayerPath> paths;
    paths.reserve(layers.size());
    for (const Node& layer : layers) paths.push_back({layer["__identifier"].text()});
    Selection selection{options, paths};

    // Each layer has its own grid, and the map's must divide them all.
    std::int64_t of_cells = 0;
    std::int64_t of_any = 0;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (!selection.includes(index)) continue;
        of_any = layers[index]["__gridSize"].integer(1, tile_size_max);
        if (layers[index]["__type"].text() != "Entities") of_cells = std::gcd(of_cells, of_any);
    }
    canvas.lay_out(
        {0, 0, level["pxWid"].integer(1, pixel_max), level["pxHei"].integer(1, pixel_max)},
        of_cells != 0 ? of_cells : of_any);
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (selection.includes(index))
            LdtkLayer{layers[index], index, selection, canvas}.read(project);
    }
    selection.check_values();
}

}  // namespace bitstep::levels
