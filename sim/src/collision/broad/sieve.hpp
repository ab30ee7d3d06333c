// Picks the candidates that need an exact test from the many whose filed boxes overlap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "collision/broad/divider.hpp"
#include "collision/broad/node.hpp"
#include "collision/broad/proxy.hpp"
#include "collision/storage.hpp"

namespace bitstep::broad {

/// Two colliders that do not ignore each other. The actor of `a` has the lower id.
struct Candidate {
    ColliderId a;
    ColliderId b;
    /// What `number_kinds` gives for their solids.
    std::uint8_t solid_kinds;
    bool blocks : 1;
    /// Both are still, so this pair will not be offered again.
    bool is_resting : 1;
    bool is_kept : 1;
    /// Void once either has turned.
    Divider divider;
};
static_assert(sizeof(Candidate) == 16);

/// Numbers the ways to pair a sphere, a capsule and a box.
constexpr std::uint8_t number_kinds(SolidKind a, SolidKind b) {
    // The kinds count as 0, 1 and 3, of which no two pairs have the same sum.
    return static_cast<std::uint8_t>((1U << static_cast<unsigned>(a)) +
                                     (1U << static_cast<unsigned>(b)) - 2);
}

class Sieve {
public:
    /// Both lists hold until the next call.
    struct Sifted {
        /// Grouped by the kinds of their solids, so that the narrow phase's branches are predicted.
        std::span<Candidate* const> near;
        /// Those that no longer hold, in their order.
        std::span<Candidate* const> outdated;
    };

    /// A stale collider outdates its candidates, unless they `are_new`.
    Sifted sift(std::span<Candidate> candidates, std::span<const Proxy> proxies, bool are_new);

private:
    std::span<Candidate* const> group(std::span<Candidate* const> near);

    WorkBuffer<Candidate*> near_;
    WorkBuffer<Candidate*> grouped_;
    WorkBuffer<Candidate*> outdated_;
};

}  // namespace bitstep::broad
