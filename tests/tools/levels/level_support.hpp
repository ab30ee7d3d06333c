#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "bitstep/levels.hpp"
#include "support/catch.hpp"

namespace bitstep::test {

using Rows = std::vector<Text>;
using Rects = std::vector<Rect>;

inline levels::Imported imported(const std::string& text, const levels::Options& options) {
    auto level = levels::import_level(text, options);
    INFO((level ? "" : level.error().text()));
    REQUIRE(level.ok());
    return *std::move(level);
}

inline std::string error_of(const std::string& text, const levels::Options& options) {
    const auto level = levels::import_level(text, options);
    REQUIRE_FALSE(level.ok());
    return level.error().text();
}

/// Each actor's collider. A marker has no size.
inline Rects boxes(const levels::Imported& level) {
    Rects all;
    for (const ActorPatch& actor : level.scene.actors) {
        const auto& at = std::get<PointPatch>(*actor.position2d);
        const auto size =
            actor.collider2d ? std::get<Collider2dPatch>(*actor.collider2d) : Collider2dPatch{};
        all.push_back({*at.x, *at.y, size.w.value_or(0), size.h.value_or(0)});
    }
    return all;
}

inline std::vector<std::string> actor_names(const levels::Imported& level) {
    std::vector<std::string> all;
    all.reserve(level.scene.actors.size());
    for (const ActorPatch& actor : level.scene.actors) all.emplace_back(actor.name->view());
    return all;
}

inline bool warns(const levels::Imported& level, std::string_view words) {
    return std::ranges::any_of(level.warnings, [&](const std::string& warning) {
        return warning.find(words) != std::string::npos;
    });
}

/// For `Options::read_file`.
inline auto folder_of(std::map<std::string, std::string> files) {
    return [files = std::move(files)](const std::string& path) -> Result<std::string> {
        if (files.contains(path)) return files.at(path);
        return Error{"no such file"};
    };
}

}  // namespace bitstep::test
