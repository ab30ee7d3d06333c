#pragma once

#include <cstdint>

#include "bitstep/collision/shape.hpp"
#include "bitstep/ids.hpp"
#include "bitstep/name_map.hpp"
#include "bitstep/text.hpp"

namespace bitstep {

/// From weakest to strongest. A pair uses the stronger of its two colliders' responses.
enum class Response : std::uint8_t { ignore, overlap, block };

/// A response for each channel. The name `*` covers every channel that is not named. Without `*`,
/// those channels are ignored.
using Responses = NameMap<Response>;

struct Collider {
    Shape shape;
    Vec3 offset;
    Quat rotation;
    bool enabled = true;
    Text name;
    Text channel = "default";
    Responses responses;
    bool operator==(const Collider&) const = default;
};

/// One collider of one actor, as events and queries name it.
struct ColliderRef {
    ActorId actor = ActorId::none;
    /// Its index on the actor.
    std::uint32_t collider = 0;
    Text channel;
    bool operator==(const ColliderRef&) const = default;
};

}  // namespace bitstep
