#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "bitstep/levels.hpp"
#include "canvas.hpp"

namespace bitstep::levels {

/// The names of a layer's groups from the outside in, and then its own.
using LayerPath = std::vector<std::string>;

[[nodiscard]] std::string joined(const LayerPath& path);
/// Such as `"a", "b"`, cut short if there are very many.
[[nodiscard]] std::string listed(const std::vector<std::string>& names);

/// What the user chose of a level's layers and their values. Layers go by their index in the list
/// that it was made with. Where choices overlap, the narrower one wins: values over a whole layer,
/// and a layer over its group.
class Selection {
public:
    /// Refuses a name that fits no layer.
    Selection(const Options& options, const std::vector<LayerPath>& layers);

    [[nodiscard]] bool includes(std::size_t layer) const { return !by_layer_[layer].empty(); }
    /// Whether it was chosen with no list of values.
    [[nodiscard]] bool includes_whole(std::size_t layer) const;
    /// What becomes of a value that goes by any of `labels`. This also makes them known values.
    Surface surface_of(std::size_t layer, const std::vector<std::string>& labels);
    /// Refuses a chosen value that never became known.
    void check_values() const;

private:
    struct Choice {
        Surface surface = Surface::none;
        std::string layer;
        std::vector<std::string> values;
        std::set<std::string> known;
    };
    struct Match {
        std::size_t choice;
        std::size_t depth;
    };

    void add(const std::string& text, Surface surface, const std::vector<LayerPath>& layers);
    bool match_last_choice(const std::vector<LayerPath>& layers);

    std::vector<Choice> choices_;
    std::vector<std::vector<Match>> by_layer_;
};

}  // namespace bitstep::levels
