// A world's hash is made from a sum of digests, one for each small piece of its state, so that a
// tick only pays for the pieces that it changed.
#pragma once

#include "state/encode.hpp"
#include "state/globals.hpp"

namespace bitstep {

/// The parts of an actor, as `Describe<Actor>` divides it.
enum class Part : std::uint8_t { makeup, pose, planar, variables };

inline constexpr std::array all_parts{Part::makeup, Part::pose, Part::planar, Part::variables};

/// A set of parts, one bit each.
using Parts = std::uint8_t;

constexpr Parts only(Part part) {
    return static_cast<Parts>(1U << static_cast<unsigned>(part));
}

inline constexpr Parts every_part = 0xF;

/// Visits the fields of one part of some actors or patches, side by side.
void visit_part(Part part, auto&& visit, auto&... actor) {
    using Description = internal::Describe<Actor>;
    switch (part) {
        case Part::makeup:
            return Description::makeup(visit, actor...);
        case Part::pose:
            return Description::pose(visit, actor...);
        case Part::planar:
            return Description::planar(visit, actor...);
        case Part::variables:
            return Description::variables(visit, actor...);
    }
}

/// Computes digests in a buffer that it keeps. Each starts with its owner, an actor's id or 0, and
/// then a tag, so that no two pieces have the same bytes. A piece at its default has the digest 0.
class Digester {
public:
    [[nodiscard]] std::uint64_t of(const Actor& actor, Part part);
    [[nodiscard]] std::uint64_t of(const Setup& setup);
    [[nodiscard]] std::uint64_t of(const MatchState& match);
    [[nodiscard]] std::uint64_t of(const SeatState& seat);
    [[nodiscard]] std::uint64_t of(const PendingTimer& timer);
    [[nodiscard]] std::uint64_t of(const Pair& overlap);
    [[nodiscard]] std::uint64_t of_row(std::size_t y, const Text& row);
    /// The sum for all that is in `globals`, short of its counters.
    [[nodiscard]] std::uint64_t of(const Globals& globals);

    [[nodiscard]] std::uint64_t world_hash(const Counters& counters, std::uint64_t digest_sum);

private:
    /// By far the commonest piece, so it is compiled by itself.
    std::uint64_t of_pose(const Actor& actor);
    template <class Write>
    std::uint64_t digest(ActorId owner, Write write);
    template <class Item>
    std::uint64_t of_item(const internal::Field& list, const Item& item);

    internal::ByteWriter bytes_;
};

}  // namespace bitstep
