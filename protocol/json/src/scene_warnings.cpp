#include "bitstep/internal/scene_warnings.hpp"

#include <nlohmann/json.hpp>

#include "bitstep/internal/shear.hpp"
#include "scene_walk.hpp"
#include "spelling.hpp"
#include "wording.hpp"

namespace bitstep::json {
namespace {

/// The first warnings of one sort, so that a repeated mistake hides no other.
class CappedWarnings {
public:
    /// `text` gives the warning, and is called only if there is room.
    void add(const auto& text) {
        if (++count_ <= kept_max) kept_.push_back(text());
    }

    void append_to(std::vector<std::string>& all) const {
        all.insert(all.end(), kept_.begin(), kept_.end());
        if (count_ <= kept_max) return;
        all.back() += " (and " + std::to_string(count_ - kept_max) + " more like it)";
    }

private:
    static constexpr std::size_t kept_max = 20;

    std::vector<std::string> kept_;
    std::size_t count_ = 0;
};

CappedWarnings misspelt_responses(const Scene& scene) {
    CappedWarnings warnings;
    TypoFinder channels;
    for_each_collider(scene, [&channels](const Collider& collider, const ScenePlace& /*place*/) {
        channels.add(collider.channel.view());
    });
    for_each_collider(scene, [&](const Collider& collider, const ScenePlace& place) {
        for (const Responses::Entry& response : collider.responses) {
            const std::string_view name = response.name.view();
            const std::optional<std::string_view> meant = channels.meant_by(name);
            if (!meant) continue;
            warnings.add([&] {
                return place.pointer() + "/responses" + pointer_to(name) +
                       ": no collider has the channel " + in_quotes(name) + "; did you mean " +
                       in_quotes(*meant) + "?";
            });
        }
    });
    return warnings;
}

// A kind needs no template, so there is no warning for an actor with components of its own.
CappedWarnings misspelt_kinds(const Scene& scene) {
    CappedWarnings warnings;
    TypoFinder templates;
    for (const auto& entry : scene.templates) templates.add(entry.name.view());
    for_each_patch(scene, [&](const ActorPatch& patch, const ScenePlace& place) {
        if (!patch.kind || patch.colliders || patch.body || patch.collider2d) return;
        const std::optional<std::string_view> meant = templates.meant_by(patch.kind->view());
        if (!meant) return;
        warnings.add([&] {
            return place.pointer() + "/kind: there is no template " +
                   in_quotes(patch.kind->view()) + "; did you mean " + in_quotes(*meant) + "?";
        });
    });
    return warnings;
}

/// Reading normalises a quaternion, so only the tree has its length.
class LongQuaternions {
public:
    LongQuaternions(const Tree& tree, const Scene& scene) {
        check_variables(tree, scene.vars, [] { return std::string{}; });
        for_each_patch(scene, [&](const ActorPatch& patch, const ScenePlace& place) {
            const Tree& written = written_at(tree, place);
            check_rotation(written, place);
            check_variables(written, patch.vars, [&] { return place.pointer(); });
        });
        for_each_collider(scene, [&](const Collider& /*collider*/, const ScenePlace& place) {
            check_rotation(written_at(tree, place), place);
        });
    }

    [[nodiscard]] const CappedWarnings& warnings() const { return warnings_; }

private:
    static const Tree& written_at(const Tree& tree, const ScenePlace& place) {
        const Tree& owner = place.template_name != nullptr
                                ? *member(*member(tree, "templates"), place.template_name->view())
                                : (*member(tree, "actors"))[place.actor];
        return place.collider ? (*member(owner, "colliders"))[*place.collider] : owner;
    }

    void check(const Tree& rotation, const auto& pointer) {
        if (!rotation.is_array()) return;
        double square = 0;
        for (const Tree& part : rotation) square += part.get<double>() * part.get<double>();
        if (square <= 4) return;
        warnings_.add([&] {
            return pointer() + ": the quaternion " + dump(rotation) +
                   R"( is longer than 2; for angles, write {"degrees": [x, y, z]})";
        });
    }

    void check_rotation(const Tree& owner, const ScenePlace& place) {
        const Tree* rotation = member(owner, "rotation");
        if (rotation != nullptr) check(*rotation, [&] { return place.pointer() + "/rotation"; });
    }

    void check_variables(const Tree& owner, const Values& vars, const auto& owner_pointer) {
        for (const Values::Entry& var : vars) {
            const Tree& written = *member(*member(owner, "vars"), var.name.view());
            const auto pointer = [&] {
                return owner_pointer() + "/vars" + pointer_to(var.name.view());
            };
            if (var.value.get_if<Quat>() != nullptr) check(written, pointer);
            for (std::size_t i = 0; i < var.value.list_size(); ++i) {
                if (var.value.item(i).get_if<Quat>() == nullptr) continue;
                check(written[i], [&] { return pointer() + internal::step_to(i); });
            }
        }
    }

    CappedWarnings warnings_;
};

/// An actor's field as it is written, or else as its template has it.
template <class T>
const std::optional<T>& inherited(const Scene& scene, const ActorPatch& patch,
                                  std::optional<T> ActorPatch::* field) {
    const ActorPatch* base = patch.kind ? scene.templates.find(patch.kind->view()) : nullptr;
    return (patch.*field).has_value() || base == nullptr ? patch.*field : base->*field;
}

template <class Patch>
bool has_component(const Scene& scene, const ActorPatch& patch,
                   ComponentPatch<Patch> ActorPatch::* field) {
    const ComponentPatch<Patch>& component = inherited(scene, patch, field);
    return component && std::holds_alternative<Patch>(*component);
}

bool is_2d_only(const Scene& scene, const ActorPatch& patch) {
    const auto& colliders = inherited(scene, patch, &ActorPatch::colliders);
    if (colliders && !colliders->empty()) return false;
    return has_component(scene, patch, &ActorPatch::position2d) ||
           has_component(scene, patch, &ActorPatch::body) ||
           has_component(scene, patch, &ActorPatch::collider2d);
}

CappedWarnings unused_positions(const Scene& scene) {
    CappedWarnings warnings;
    for_each_patch(scene, [&](const ActorPatch& patch, const ScenePlace& place) {
        // A pasted state always has a position, which is zero on a 2D actor.
        if (patch.position.value_or(Vec3{}) == Vec3{} || !is_2d_only(scene, patch)) return;
        warnings.add([&] {
            return place.pointer() +
                   R"(/position: this actor has only 2D components, which "position" does not )"
                   R"(move; use "position2d")";
        });
    });
    return warnings;
}

CappedWarnings sheared_boxes(const Scene& scene) {
    CappedWarnings warnings;
    if (scene.rules == 1U) return warnings;
    std::size_t checked = 0;
    for_each_patch(scene, [&](const ActorPatch& patch, const ScenePlace& place) {
        // An actor that inherits both is covered by the warning for its template.
        if (!patch.scale && !patch.colliders) return;
        const auto& scale = inherited(scene, patch, &ActorPatch::scale);
        const auto& colliders = inherited(scene, patch, &ActorPatch::colliders);
        if (!scale || !colliders) return;
        // A scene past the limit is refused later, and templates must not multiply the work first.
        for (std::size_t i = 0; i < colliders->size() && checked < colliders_max; ++i, ++checked) {
            if (!internal::is_sheared((*colliders)[i], *scale)) continue;
            warnings.add([&] {
                return place.pointer() +
                       (patch.colliders ? "/colliders" + internal::step_to(i) : "/scale") +
                       ": the actor's uneven scale shears its rotated box (collider " +
                       std::to_string(i) +
                       "), so the nearest box is used; rotate the actor instead, or scale it "
                       "evenly";
            });
        }
    });
    return warnings;
}

// A template counts too, since a game or a command may spawn it.
bool lacks_solids(const Scene& scene) {
    if (scene.map.empty() || scene.solids) return false;
    bool has_body = false;
    for_each_patch(scene, [&](const ActorPatch& patch, const ScenePlace& /*place*/) {
        has_body = has_body || has_component(scene, patch, &ActorPatch::body);
    });
    return has_body;
}

}  // namespace

std::vector<std::string> scene_warnings(const Tree& tree, const Scene& scene) {
    std::vector<std::string> all;
    if (lacks_solids(scene)) {
        all.emplace_back(
            R"(/map: without "solids", 2D bodies pass through the map; for example, add )"
            R"("solids": {"tile": 16, "wall": "#"})");
    }
    misspelt_kinds(scene).append_to(all);
    misspelt_responses(scene).append_to(all);
    LongQuaternions{tree, scene}.warnings().append_to(all);
    unused_positions(scene).append_to(all);
    sheared_boxes(scene).append_to(all);
    return all;
}

}  // namespace bitstep::json
