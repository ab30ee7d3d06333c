// The functions that a module can export.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "bitstep/result.hpp"
#include "bitstep/wasm/module.hpp"

namespace bitstep::modules {

/// Up to `bot`, each is also its bit's number in `GameDeclaration::skipped_hooks`.
enum class Hook : std::uint8_t {
    on_start,
    on_join,
    on_leave,
    control,
    on_action,
    tick_actor,
    run_system,
    on_timer,
    on_hit,
    on_overlap_begin,
    on_overlap_end,
    tick_mode,
    upgrade,
    bot,
    initialize,
    declare,
};

[[nodiscard]] const char* export_name(Hook hook);

/// Which function of a module serves each hook.
class HookTable {
public:
    /// Fails if an export has the wrong type, or if `declare` is missing.
    static Result<HookTable> of(const wasm::Module& module);

    [[nodiscard]] std::optional<std::uint32_t> operator[](Hook hook) const {
        return functions_[static_cast<std::size_t>(hook)];
    }
    /// Drops the hooks whose bits are set.
    void skip(std::uint32_t hooks);

private:
    std::array<std::optional<std::uint32_t>, static_cast<std::size_t>(Hook::declare) + 1>
        functions_;
};

}  // namespace bitstep::modules
