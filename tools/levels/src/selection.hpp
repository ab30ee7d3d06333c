#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "bitstep/levels.hpp"
#include "scene_builder.hpp"

namespace bitstep::levels {

/// The names of a layer's groups, outermost first, and then the layer's name.
using LayerPath = std::vector<std::string>;
/// Every value by which a selector can select a tile or an object: its id, name, class and so on.
using Labels = std::vector<std::string>;

/// Limits the path of a group, and of a class property. Everything inside one repeats its path, so
/// a small file could otherwise take all memory.
inline constexpr std::size_t path_bytes_max = 4096;

/// Such as `Cave/Rock`.
[[nodiscard]] std::string path_text(const LayerPath& path);
/// Such as `"a", "b"`. A very long list is truncated.
[[nodiscard]] std::string quoted_list(const std::vector<std::string>& names);
/// The label of a custom property, such as `collides=true`.
[[nodiscard]] std::string property_label(const std::string& name, const std::string& value);

/// The user's selectors, matched against a level's layers. A layer is identified by its index in
/// the constructor's list. Where selectors overlap, the more specific one wins: values over a whole
/// layer, and a layer over its group.
class LayerSelection {
public:
    /// Fails if a selector matches no layer.
    LayerSelection(const Options& options, const std::vector<LayerPath>& layers);

    [[nodiscard]] bool includes(std::size_t layer) const { return !by_layer_[layer].empty(); }
    /// Whether a selector with no values makes the whole layer solid or one-way.
    [[nodiscard]] bool collides_whole(std::size_t layer) const;
    /// The role of a tile or an object. It also records the labels for `check_values`.
    LayerRole role_of(std::size_t layer, const Labels& labels);
    /// Fails if a selector has a value that `role_of` never saw, which is probably a typo.
    void check_values() const;

private:
    struct Selector {
        LayerRole role = LayerRole::none;
        std::string layer;
        std::vector<std::string> values;
        std::set<std::string> seen;
    };
    struct Match {
        std::size_t selector;
        std::size_t depth;
    };

    void add(const std::string& text, LayerRole role, const std::vector<LayerPath>& layers);
    bool match_last_selector(const std::vector<LayerPath>& layers);

    std::vector<Selector> selectors_;
    std::vector<std::vector<Match>> by_layer_;
};

}  // namespace bitstep::levels
