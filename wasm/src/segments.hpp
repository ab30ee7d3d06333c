// Decodes constant expressions, and the element and data segments that are made of them.
#pragma once

#include "program.hpp"
#include "reader.hpp"

namespace bitstep::wasm {

Value read_constant(BinaryReader& reader, Program& program, Type expected);
Segment read_element_segment(BinaryReader& reader, Program& program);
Segment read_data_segment(BinaryReader& reader, Program& program);

/// Lets `ref.func` name a function, and returns the reference.
std::uint32_t declare_reference(BinaryReader& reader, Program& program, std::uint32_t function);

}  // namespace bitstep::wasm
