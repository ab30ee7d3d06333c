#pragma once

#include <cstdint>

#include "cluster.hpp"

namespace bitstep::test {

/// Whether the host has forgotten ticks that it had reported, as after a loss of power.
enum class History : std::uint8_t { whole, rewound };

/// Closes the world, and holds all that its peers saw and did against its replay. Each seat must
/// have had one member at most. Returns the number of marks that applied.
std::size_t close_and_audit(Cluster& cluster, History history = History::whole);

/// `count`, cut to the percentage in BITSTEP_SIMULATION_PERCENT for slow builds.
std::uint64_t scaled(std::uint64_t count);

}  // namespace bitstep::test
