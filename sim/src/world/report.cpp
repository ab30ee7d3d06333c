#include "bitstep/world/report.hpp"

namespace bitstep {

std::optional<PairSide> Pair::seen_from(std::string_view channel) const {
    if (a.channel.view() == channel) return PairSide{a, b};
    if (b.channel.view() == channel) return PairSide{b, a};
    return std::nullopt;
}

std::optional<HitSide> Hit::seen_from(std::string_view channel) const {
    const std::optional<PairSide> side = Pair::seen_from(channel);
    if (!side) return std::nullopt;
    return HitSide{*side, side->self.actor == a.actor ? -manifold.normal : manifold.normal};
}

}  // namespace bitstep
