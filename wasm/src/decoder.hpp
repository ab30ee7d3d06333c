// Decodes and validates a module's sections.
#pragma once

#include "program.hpp"

namespace bitstep::wasm {

/// Fills a program whose limits are set. Returns why the module is refused, or else "".
std::string decode(std::span<const std::uint8_t> bytes, std::span<const HostFunction> host,
                   Program& program);

}  // namespace bitstep::wasm
