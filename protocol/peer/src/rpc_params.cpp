#include "bitstep/internal/rpc_params.hpp"

#include <span>

namespace bitstep::internal {

json::ObjectBuilder in_world(std::string_view world) {
    return json::ObjectBuilder{}.field("world", world);
}

json::ObjectBuilder input_params(std::string_view world, const Input& input,
                                 std::optional<Tick> tick) {
    std::span<const Fixed> axes = input.axes;
    while (!axes.empty() && axes.back() == 0) axes = axes.first(axes.size() - 1);
    json::ObjectBuilder params = in_world(world);
    params.field("tick", tick);
    if (input.buttons != 0) params.field("buttons", input.buttons);
    if (!axes.empty()) params.field("axes", axes);
    if (!input.actions.empty()) params.field("actions", input.actions);
    return params;
}

json::ObjectBuilder hash_params(std::string_view world, Tick tick, std::uint64_t hash) {
    return in_world(world).tick_and_hash(tick, hash);
}

}  // namespace bitstep::internal
