#pragma once

#include <string>

#include "bitstep/host/statistics.hpp"

namespace bitstep::net {

/// In Prometheus's text format. No metric has a label, so their number is fixed.
[[nodiscard]] std::string to_prometheus(const host::Statistics& statistics);

}  // namespace bitstep::net
