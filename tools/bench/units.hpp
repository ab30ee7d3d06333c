#pragma once

#include <cstdint>
#include <vector>

#include "bitstep/world/world.hpp"

namespace bitstep::bench {

/// A game whose units walk over a grid of terrain, which is one long list variable.
class Units final : public Game {
public:
    /// What happens to the grid in each tick.
    enum class Use : std::uint8_t { none, each_unit_reads, one_cell_is_written };

    explicit Units(Use use) : Game("units", 1), use_(use) {}

    /// 2,000 capsules that stand on a floor of 128 x 128 cells.
    [[nodiscard]] Scene scene() const;
    void tick_actor(World& world, ActorId id) const override;
    void tick_mode(World& world) const override;

private:
    Use use_;
    WorldVar<std::vector<std::int64_t>> grid_ = world_var<std::vector<std::int64_t>>("grid");
    ActorVar<Vec3> velocity_ = actor_var<Vec3>("velocity");
};

}  // namespace bitstep::bench
