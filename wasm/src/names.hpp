// Functions' names, for messages.
#pragma once

#include "program.hpp"
#include "reader.hpp"

namespace bitstep::wasm {

/// Finds the name section among `sections`. Damage in it is ignored, as the format requires.
void read_names(std::span<const std::uint8_t> sections, Program& program);

std::string function_name(const Program& program, std::uint32_t function);

/// Short and in printable ASCII, so that a module cannot forge lines of a log.
std::string printable(std::string_view name);

}  // namespace bitstep::wasm
