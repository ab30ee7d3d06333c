#pragma once

#include <cstdint>

#include "bitstep/collision/shape.hpp"
#include "bitstep/ids.hpp"
#include "bitstep/name_map.hpp"
#include "bitstep/text.hpp"

namespace bitstep {

/// In rising strength: a pair takes the stronger of its two answers.
enum class Response : std::uint8_t { ignore, overlap, block };

/// Answers by channel. The name `*` answers for every channel not named; without it they are
/// ignored.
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
