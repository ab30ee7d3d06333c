#include "selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <span>
#include <sstream>
#include <utility>

#include "node.hpp"

namespace bitstep::levels {

namespace {

constexpr std::size_t listed_max = 100;

std::string layers_are(const std::vector<LayerPath>& layers) {
    if (layers.empty()) return "the level has no layers";
    std::vector<std::string> names(layers.size());
    std::ranges::transform(layers, names.begin(), joined);
    return "the layers are " + listed(names);
}

// How far in `name` reaches, if it is the name or the path of the layer or of one of its groups.
std::optional<std::size_t> depth_named(const LayerPath& path, const std::string& name) {
    for (LayerPath outer = path; !outer.empty(); outer.pop_back()) {
        if (outer.back() == name || joined(outer) == name) return outer.size();
    }
    return std::nullopt;
}

std::vector<std::string> split_values(const std::string& text) {
    std::vector<std::string> values;
    std::istringstream stream{text + ','};
    for (std::string value; std::getline(stream >> std::ws, value, ',');) {
        values.push_back(value.substr(0, value.find_last_not_of(' ') + 1));
    }
    return values;
}

}  // namespace

std::string joined(const LayerPath& path) {
    return fmt::format("{}", fmt::join(path, "/"));
}

std::string listed(const std::vector<std::string>& names) {
    if (names.empty()) return "none";
    const auto shown = std::span{names}.first(std::min(names.size(), listed_max));
    const std::string list = fmt::format("\"{}\"", fmt::join(shown, "\", \""));
    return shown.size() == names.size()
               ? list
               : fmt::format("{} and {} more", list, names.size() - shown.size());
}

Selection::Selection(const Options& options, const std::vector<LayerPath>& layers)
    : by_layer_(layers.size()) {
    for (const std::string& text : options.solid) add(text, Surface::solid, layers);
    for (const std::string& text : options.one_way) add(text, Surface::one_way, layers);
    if (choices_.empty()) refuse("choose a solid or a one-way layer; " + layers_are(layers));
}

bool Selection::includes_whole(std::size_t layer) const {
    return std::ranges::any_of(by_layer_[layer], [&](const Match& match) {
        return choices_[match.choice].values.empty();
    });
}

Surface Selection::surface_of(std::size_t layer, const std::vector<std::string>& labels) {
    Surface surface = Surface::none;
    std::pair<bool, std::size_t> narrowest;
    const Choice* tied = nullptr;
    for (const Match& match : by_layer_[layer]) {
        Choice& choice = choices_[match.choice];
        const bool by_value = !choice.values.empty();
        if (by_value) choice.known.insert(labels.begin(), labels.end());
        if (by_value && std::ranges::find_first_of(labels, choice.values) == labels.end()) continue;
        const std::pair narrowness{by_value, match.depth};
        if (narrowness == narrowest && choice.surface != surface) tied = &choice;
        if (narrowness <= narrowest) continue;
        narrowest = narrowness;
        surface = choice.surface;
        tied = nullptr;
    }
    if (tied != nullptr) {
        const std::string what =
            narrowest.first ? fmt::format("value \"{}\" of ", labels.front()) : "";
        refuse(fmt::format("{}layer \"{}\" cannot be both solid and one-way", what, tied->layer));
    }
    return surface;
}

void Selection::check_values() const {
    for (const Choice& choice : choices_) {
        std::vector<std::string> known{choice.known.begin(), choice.known.end()};
        std::erase(known, "");
        for (const std::string& value : choice.values) {
            if (std::ranges::binary_search(known, value)) continue;
            refuse(fmt::format("layer \"{}\" has no value \"{}\"; its values are {}", choice.layer,
                               value, listed(known)));
        }
    }
}

void Selection::add(const std::string& text, Surface surface,
                    const std::vector<LayerPath>& layers) {
    Choice& choice = choices_.emplace_back(Choice{surface, text});
    // A layer's own name may hold a colon.
    if (match_last_choice(layers)) return;
    if (const std::size_t colon = text.rfind(':'); colon != std::string::npos) {
        choice.layer = text.substr(0, colon);
        choice.values = split_values(text.substr(colon + 1));
        if (match_last_choice(layers)) return;
    }
    refuse(fmt::format("no layer \"{}\"; {}", choice.layer, layers_are(layers)));
}

bool Selection::match_last_choice(const std::vector<LayerPath>& layers) {
    bool found = false;
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        const std::optional<std::size_t> depth = depth_named(layers[layer], choices_.back().layer);
        if (depth) by_layer_[layer].push_back({choices_.size() - 1, *depth});
        found = found || depth;
    }
    return found;
}

}  // namespace bitstep::levels
