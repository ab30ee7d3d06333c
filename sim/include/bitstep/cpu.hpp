#pragma once

namespace bitstep {

/// Whether the 3D pass and queries run on AVX2. They do by default wherever the processor has it.
[[nodiscard]] bool vector_instructions_in_use();

/// `false` forces the portable path for the whole process, and `true` restores the default. Both
/// paths give the same bits, so this changes speed alone and is safe to call at any time.
void use_vector_instructions(bool wanted);

}  // namespace bitstep
