#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "bitstep/kit/bodies.hpp"
#include "mover.hpp"

namespace bitstep::kit {

/// The living bodies of one call. They are ordered by height and then by the rest of their state,
/// so that the order does not depend on ids, and a stack is solved from the bottom up.
class BodySet {
public:
    /// Faults the world if the list is invalid, and is then empty.
    BodySet(World& world, std::span<const SimpleBody> bodies);

    [[nodiscard]] std::size_t size() const { return order_.size(); }
    /// Where the body with this rank is in the caller's list.
    [[nodiscard]] std::size_t list_index(std::size_t rank) const { return order_[rank]; }
    [[nodiscard]] const Mover& mover(std::size_t rank) const { return movers_[order_[rank]]; }
    /// The actor's place in the order, or nothing if it is scenery.
    [[nodiscard]] std::optional<std::size_t> rank_of(ActorId id) const;

    [[nodiscard]] ActorFilter bodies() const {
        return [this](ActorId id) { return rank_of(id).has_value(); };
    }
    [[nodiscard]] ActorFilter scenery() const {
        return [this](ActorId id) { return !rank_of(id); };
    }

private:
    Status check_list(std::span<const SimpleBody> bodies) const;

    std::vector<Mover> movers_;
    std::vector<std::size_t> order_;
    /// Sorted by id.
    std::vector<std::pair<ActorId, std::size_t>> ranks_;
};

}  // namespace bitstep::kit
