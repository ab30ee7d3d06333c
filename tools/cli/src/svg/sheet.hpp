#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/math/fixed.hpp"

namespace bitstep::cli::svg {

inline double real(Fixed value) {
    return static_cast<double>(value.raw()) / Fixed::raw_one;
}

/// A place or a size in the picture's pixels, with y down.
struct Pixel {
    double x = 0;
    double y = 0;
    auto operator<=>(const Pixel&) const = default;
};

/// The least rectangle around some places.
struct Extent {
    static constexpr double far = std::numeric_limits<double>::infinity();
    Pixel low{far, far};
    Pixel high{-far, -far};

    void add(Pixel place);
    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] Pixel size() const { return {high.x - low.x, high.y - low.y}; }
    [[nodiscard]] Pixel centre() const { return {(low.x + high.x) / 2, (low.y + high.y) / 2}; }
    [[nodiscard]] bool meets(const Extent& other) const;
};

/// Path data: lines through the places, or the outline that they make.
[[nodiscard]] std::string line_through(std::span<const Pixel> places);
[[nodiscard]] std::string outline_of(std::span<const Pixel> places);

inline constexpr std::string_view hit_colour = "#ff4d4d";
inline constexpr std::string_view overlap_colour = "#ffffff";
inline constexpr std::string_view plain_colour = "#c9d1d9";

/// A collider as it is to be drawn. Its lines are path data.
struct Drawn {
    std::string colour;
    /// The text shown when a pointer rests on it, and a name to write beside it.
    std::string title;
    std::string label;
    Extent extent;
    std::string outline;
    std::string near_lines;
    std::string far_lines;
    bool dashed = false;
    bool tinted = true;
};

/// An SVG file: panels of one width from the top down, and the legend below them, where it covers
/// nothing. Every text that it is given stays text.
class Sheet {
public:
    explicit Sheet(double width) : width_(width) {}

    /// What follows is drawn from the new panel's top left, and cut off at its edges.
    void begin_panel(std::string name, double height);
    void add_picture(std::string_view data_uri);
    void add_area(std::string_view path, std::string_view colour, double opacity);
    void add_colliders(std::vector<Drawn> colliders);
    /// An arrow that is too short to see is left out.
    void add_arrow(Pixel from, Pixel to, std::string_view colour);
    void add_dot(Pixel place, std::string_view colour, std::string_view title);

    /// Adds an entry to the current panel's part of the legend.
    void add_key(std::string_view colour, std::string text, bool dashed = false);
    [[nodiscard]] std::string finish(std::string_view caption) const;

private:
    struct Key {
        std::string colour;
        std::string text;
        bool dashed;
    };
    struct Panel {
        std::string name;
        std::vector<Key> keys;
    };

    void add_lines(const Drawn& collider, std::string_view dashes);
    void add_labels(std::span<const Drawn> colliders);
    double write_legend(std::string& out, std::string_view caption) const;

    double width_;
    double height_ = 0;
    double panel_height_ = 0;
    std::string body_;
    std::vector<Panel> panels_;
};

}  // namespace bitstep::cli::svg
