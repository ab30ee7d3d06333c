#include "cpu.hpp"

#include "bitstep/cpu.hpp"

namespace bitstep {
namespace {

bool processor_has_avx2() noexcept {
#if defined(__x86_64__)
    __builtin_cpu_init();
    // Every processor with these two also has the other instructions that `run_on_avx2` allows.
    return __builtin_cpu_supports("avx2") != 0 && __builtin_cpu_supports("bmi2") != 0;
#else
    return false;
#endif
}

}  // namespace

std::atomic<bool> avx2_chosen{processor_has_avx2()};

bool vector_instructions_in_use() {
    return avx2_chosen.load(std::memory_order_relaxed);
}

void use_vector_instructions(bool wanted) {
    avx2_chosen.store(wanted && processor_has_avx2(), std::memory_order_relaxed);
}

}  // namespace bitstep
