#include "scene_names.hpp"

#include "scene_walk.hpp"
#include "spelling.hpp"

namespace bitstep::json {
namespace {

Status check_kinds(const Scene& scene) {
    Spellings kinds{"kind"};
    for_each_patch(scene, [&kinds](const ActorPatch& patch, const ScenePlace& place) {
        if (place.template_name != nullptr) {
            kinds.add(place.template_name->view(), [&] { return place.pointer(); });
        } else if (patch.kind) {
            kinds.add(patch.kind->view(), [&] { return place.pointer() + "/kind"; });
        }
    });
    return kinds.status();
}

// Channels are checked before responses, so that a clash is reported at the response.
Status check_channels(const Scene& scene) {
    Spellings channels{"channel"};
    channels.allow("*");
    for_each_collider(scene, [&channels](const Collider& collider, const ScenePlace& place) {
        channels.add(collider.channel.view(), [&] { return place.pointer() + "/channel"; });
    });
    for_each_collider(scene, [&channels](const Collider& collider, const ScenePlace& place) {
        for (const Responses::Entry& response : collider.responses) {
            const std::string_view name = response.name.view();
            channels.add(name, [&] { return place.pointer() + "/responses" + pointer_to(name); });
        }
    });
    return channels.status();
}

}  // namespace

Status check_spellings(const Scene& scene) {
    const Status kinds = check_kinds(scene);
    return kinds ? check_channels(scene) : kinds;
}

}  // namespace bitstep::json
