# WebAssembly with WASI, from Clang 19 and the distribution's wasi-libc and libc++ packages.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)

set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_CXX_COMPILER_TARGET wasm32-wasi)
set(CMAKE_EXECUTABLE_SUFFIX_CXX .wasm)

# WASI's C++ library has no exceptions, and flags for shared libraries mean nothing to it.
set(CMAKE_CXX_FLAGS_INIT "-fno-exceptions -Wno-unused-command-line-argument")
# The default stack is 64 KiB. Placed first, it traps when it overflows instead of spoiling data.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-z,stack-size=1048576 -Wl,--stack-first")
