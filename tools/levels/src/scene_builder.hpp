#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "bitstep/levels.hpp"

namespace bitstep::levels {

/// What a tile or an object becomes in the scene.
enum class LayerRole : std::uint8_t { none, solid, one_way, trigger, marker };

/// A half-open rectangle in the editor's pixels.
struct PixelRect {
    std::int64_t left = 0;
    std::int64_t top = 0;
    std::int64_t right = 0;
    std::int64_t bottom = 0;

    /// The bounding box of both rectangles.
    [[nodiscard]] PixelRect united(const PixelRect& other) const;
    bool operator==(const PixelRect&) const = default;
};

/// Collects cells, actors and warnings in the editor's coordinates, and makes the scene from them.
class SceneBuilder {
public:
    /// A repeated warning is kept once.
    void warn(const std::string& layer, const std::string& message);
    void warn(const std::string& message);

    /// A marker is placed at the rectangle's top left corner.
    void add_actor(const PixelRect& rect, LayerRole role, const std::string& name);
    /// The bounding box of `start` and every actor so far.
    [[nodiscard]] PixelRect bounds_with_actors(PixelRect start) const;

    /// Makes an empty tile map that covers `extent`. Call it before `add_cell`.
    void create_map(const PixelRect& extent, std::int64_t tile);
    /// Triggers, markers and cells that are off the map's grid become actors.
    void add_cell(const PixelRect& rect, LayerRole role, const std::string& layer);

    [[nodiscard]] Imported finish() &&;

private:
    struct PendingActor {
        PixelRect rect;
        LayerRole role;
        std::string name;

        /// Grows this actor to cover `next`, if the two are alike and share a whole edge.
        bool merge(const PendingActor& next);
    };

    void append(std::vector<PendingActor>& list, PendingActor actor);
    void append_or_merge(std::vector<PendingActor>& list, PendingActor actor);
    void fill_cells(const PixelRect& rect, LayerRole role);
    void merge_trigger_cells();
    [[nodiscard]] ActorPatch to_patch(const PendingActor& actor) const;

    std::int64_t tile_ = 1;
    PixelRect extent_;
    std::vector<std::string> rows_;
    std::vector<PendingActor> actors_;
    std::vector<PendingActor> trigger_cells_;
    std::size_t name_bytes_ = 0;
    std::vector<std::string> warnings_;
    std::set<std::string> warned_;
};

}  // namespace bitstep::levels
