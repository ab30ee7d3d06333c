#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>
#include <system_error>

#include "bitstep/internal/json_writer.hpp"
#include "bitstep/internal/scene_fields.hpp"
#include "bitstep/levels.hpp"
#include "files/paths.hpp"
#include "program.hpp"

namespace bitstep::cli {
namespace {

struct ImportOptions {
    std::string path;
    levels::Options choice;
    std::vector<std::string> open_edges;
};

// Each list holds names with commas between them.
Result<std::vector<Edge>> read_edges(const std::vector<std::string>& lists) {
    constexpr auto& names = internal::Names<Edge>::names;
    std::set<Edge> edges;
    for (const std::string& list : lists) {
        std::istringstream parts{list + ','};
        for (std::string name; std::getline(parts >> std::ws, name, ',');) {
            const auto* const found = std::ranges::find(names, name);
            if (found == names.end()) {
                return Error{fmt::format(R"(unknown side "{}"; expected one of {})", name,
                                         fmt::join(names, ", "))};
            }
            edges.insert(static_cast<Edge>(found - names.begin()));
        }
    }
    return std::vector<Edge>(edges.begin(), edges.end());
}

// A level's author chose this path, so it must not lead to a device or a pipe that never ends.
Result<std::string> read_beside(const std::string& level, const std::string& relative) {
    const std::filesystem::path path = std::filesystem::path{level}.parent_path() / relative;
    std::error_code ignored;
    if (is_other(path, ignored)) return Error{"not a plain file"};
    return read_file(path);
}

// People add their own actors to the result, so each row and each actor gets a line.
template <class Item>
void write_one_a_line(std::string& out, std::string_view key, const std::vector<Item>& items) {
    out += fmt::format(",\n  \"{}\": [", key);
    for (const Item& item : items) {
        out += &item == items.data() ? "\n    " : ",\n    ";
        json::Writer{out}.value(item);
    }
    out += items.empty() ? "]" : "\n  ]";
}

std::string level_scene_text(const Scene& scene) {
    std::string out = "{\n  \"solids\": ";
    json::Writer{out}.value(*scene.solids);
    write_one_a_line(out, "map", scene.map);
    write_one_a_line(out, "actors", scene.actors);
    return out + "\n}\n";
}

std::string import_summary(const Scene& scene) {
    std::int64_t walls = 0;
    std::int64_t one_ways = 0;
    for (const Text& row : scene.map) {
        walls += std::ranges::count(row.view(), levels::wall_glyph);
        one_ways += std::ranges::count(row.view(), levels::one_way_glyph);
    }
    return fmt::format("{} x {} cells of {} px: {} solid, {} one-way; actors: {}",
                       scene.map.front().view().size(), scene.map.size(), scene.solids->tile, walls,
                       one_ways, scene.actors.size());
}

Exit import_file(const ImportOptions& options, const Context& context) {
    const Result<std::vector<Edge>> open_edges = read_edges(options.open_edges);
    if (!open_edges) return context.fail("--open-edges", open_edges.error());
    const Result<std::string> text = read_file(options.path);
    if (!text) return context.fail(options.path, text.error());
    levels::Options choice = options.choice;
    choice.open_edges = *open_edges;
    choice.read_file = [&](const std::string& path) { return read_beside(options.path, path); };
    std::error_code ignored;
    choice.folder = std::filesystem::weakly_canonical(
        std::filesystem::absolute(options.path, ignored).parent_path(), ignored);
    const Result<levels::Imported> level = levels::import_level(*text, choice);
    if (!level) return context.fail(options.path, level.error());

    for (const std::string& warning : level->warnings) context.warn(options.path + ": " + warning);
    if (level->shift != Point{}) {
        context.warn(
            fmt::format("{}: a map starts at (0, 0), so everything was moved by ({}, {}) px",
                        options.path, level->shift.x, level->shift.y));
    }
    context.out << level_scene_text(level->scene);
    context.err << import_summary(level->scene) << '\n';
    return Exit::fine;
}

}  // namespace

void add_import(Program& program) {
    Subcommand& command =
        program.add("import", "Turn a Tiled map or an LDtk level into a scene, on stdout",
                    "import world.ldtk --level Cave --solid Collisions:1,3 --one-way Ledges");
    ImportOptions& options = command.runs(import_file);
    command.subject = [&options] { return options.path; };
    command.option("LEVEL", options.path, "A Tiled map (.tmx or JSON), or an LDtk project or level")
        .required();
    command
        .option("--solid", options.choice.solid,
                "A layer or group to make solid; repeats. Values narrow it to those IntGrid "
                "values, tile ids, classes, names or properties, such as collides=true")
        .shown_as("LAYER[:VALUE,...]");
    command.option("--one-way", options.choice.one_way, "The same for one-way platforms")
        .shown_as("LAYER[:VALUE,...]");
    command.option("--trigger", options.choice.trigger, "The same for triggers")
        .shown_as("LAYER[:VALUE,...]");
    command
        .option("--marker", options.choice.marker,
                "The same for named actors with a position and no collider, such as spawn points")
        .shown_as("LAYER[:VALUE,...]");
    command
        .option(
            "--open-edges", options.open_edges,
            "The map's sides beyond which there is no wall: left, right, top or bottom; repeats")
        .shown_as("SIDE[,...]");
    command
        .option("--level", options.choice.level,
                "An LDtk level, by name, iid or number from 0; the first by default")
        .shown_as("NAME");
}

}  // namespace bitstep::cli
