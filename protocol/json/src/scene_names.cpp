#include "scene_names.hpp"

#include <map>
#include <set>

#include "scene_walk.hpp"
#include "spelling.hpp"
#include "wording.hpp"

namespace bitstep::json {
namespace {

/// The names of one sort, which must outlive it. It keeps the first clash.
class Spellings {
public:
    explicit Spellings(std::string_view sort) : sort_(sort) {}

    /// `pointer` gives the name's place, and is called only for a clash.
    void add(std::string_view name, const auto& pointer) {
        if (!status_ || !seen_.insert(name).second) return;
        const auto [first, is_new] = by_folded_.try_emplace(folded_name(name), name);
        if (is_new) return;
        status_ = Error{in_quotes(shortened(name)) + " differs from the " + std::string{sort_} +
                            " " + in_quotes(shortened(first->second)) +
                            " only in letter case or white space; use one spelling",
                        pointer()};
    }

    [[nodiscard]] const Status& status() const { return status_; }

private:
    std::string_view sort_;
    std::set<std::string_view> seen_;
    std::map<std::string, std::string_view> by_folded_;
    Status status_;
};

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
    channels.add("*", [] { return std::string{}; });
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
