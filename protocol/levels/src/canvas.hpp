#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "bitstep/levels.hpp"

namespace bitstep::levels {

enum class Surface : std::uint8_t { none, one_way, solid };

/// A half-open rectangle in the editor's pixels.
struct Area {
    std::int64_t left = 0;
    std::int64_t top = 0;
    std::int64_t right = 0;
    std::int64_t bottom = 0;

    [[nodiscard]] Area joined(const Area& other) const;
    bool operator==(const Area&) const = default;
};

/// The scene that an import is building, still in the editor's coordinates.
class Canvas {
public:
    void warn(const std::string& layer, const std::string& message);
    void warn(const std::string& message);

    void add_box(const Area& area, Surface surface, const std::string& name);
    /// The least area that holds `start` and every box so far.
    [[nodiscard]] Area around_boxes(Area start) const;

    /// Makes an open map that covers `extent`. Cells can be added after this.
    void lay_out(const Area& extent, std::int64_t tile);
    /// A cell that does not fit the map's grid becomes a box.
    void add_cell(const Area& area, Surface surface, const std::string& layer);

    [[nodiscard]] Imported finish() &&;

private:
    struct Slab {
        Area area;
        Surface surface;
        std::string name;
    };

    void paint(const Area& area, Surface surface);
    [[nodiscard]] ActorPatch actor_for(const Slab& box) const;

    std::int64_t tile_ = 1;
    Area extent_;
    std::vector<std::string> rows_;
    std::vector<Slab> boxes_;
    std::vector<std::string> warnings_;
    std::set<std::string> warned_;
};

}  // namespace bitstep::levels
