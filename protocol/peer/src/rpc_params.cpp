#include "bitstep/internal/rpc_params.hpp"

#include <span>

namespace bitstep::internal {

Params in_world(std::string_view world) {
    return Params{}.add("world", world);
}

Params input_params(std::string_view world, const Input& input, std::optional<Tick> tick) {
    std::span<const Fixed> axes = input.axes;
    while (!axes.empty() && axes.back() == 0) axes = axes.first(axes.size() - 1);
    Params params = in_world(world);
    params.add("tick", tick);
    if (input.buttons != 0) params.add("buttons", input.buttons);
    if (!axes.empty()) params.add("axes", axes);
    if (!input.actions.empty()) params.add("actions", input.actions);
    return params;
}

Params hash_params(std::string_view world, Tick tick, std::uint64_t hash) {
    return in_world(world).add("tick", tick).add("hash", json::Hash{hash});
}

}  // namespace bitstep::internal
