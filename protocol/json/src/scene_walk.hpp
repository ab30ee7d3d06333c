// Visiting the parts of a scene together with their places.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "bitstep/internal/json_tree.hpp"
#include "bitstep/internal/wording.hpp"
#include "bitstep/world/scene.hpp"

namespace bitstep::json {

/// A template or an actor, or one of its colliders. Its JSON pointer is built only when needed.
struct ScenePlace {
    /// Null for an actor.
    const Text* template_name = nullptr;
    std::size_t actor = 0;
    std::optional<std::size_t> collider;

    [[nodiscard]] std::string pointer() const {
        const std::string owner = template_name != nullptr
                                      ? "/templates" + pointer_to(template_name->view())
                                      : "/actors" + internal::step_to(actor);
        return collider ? owner + "/colliders" + internal::step_to(*collider) : owner;
    }
};

/// Calls `visit(patch, place)` for the templates, and then for the actors.
void for_each_patch(const Scene& scene, const auto& visit) {
    for (const auto& entry : scene.templates) visit(entry.value, ScenePlace{&entry.name});
    for (std::size_t i = 0; i < scene.actors.size(); ++i) {
        visit(scene.actors[i], ScenePlace{.actor = i});
    }
}

/// Calls `visit(collider, place)` for each 3D collider where it is written.
void for_each_collider(const Scene& scene, const auto& visit) {
    for_each_patch(scene, [&visit](const ActorPatch& patch, ScenePlace place) {
        for (std::size_t i = 0; patch.colliders && i < patch.colliders->size(); ++i) {
            place.collider = i;
            visit((*patch.colliders)[i], place);
        }
    });
}

}  // namespace bitstep::json
