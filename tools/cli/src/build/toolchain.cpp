#include "build/toolchain.hpp"

#include <array>

#include "build/process.hpp"

namespace bitstep::cli {
namespace {

constexpr std::string_view install_advice =
    "on Debian, run: sudo apt-get install clang-19 lld-19 wasi-libc libc++-19-dev-wasm32 "
    "libc++abi-19-dev-wasm32 libclang-rt-19-dev-wasm32";

struct Symptom {
    std::string_view output;
    std::string_view advice;
    bool is_missing_tool = false;
};

constexpr std::string_view one_world_advice =
    "a WebAssembly game has only the world of the running hook, and cannot create, copy, save or "
    "close one; link the game if it needs that";
constexpr std::string_view missing_libc = "the C library for WebAssembly (wasi-libc) is missing";
constexpr std::string_view missing_libcxx = "libc++ for WebAssembly is missing";

// The first match wins.
constexpr std::array symptoms{
    Symptom{"Executable \"wasm-ld", "the linker wasm-ld is missing", true},
    Symptom{"posix_spawn failed", "the linker wasm-ld is missing", true},
    Symptom{"crt1-reactor.o: No such", missing_libc, true},
    Symptom{"'wchar.h' file not found", missing_libc, true},
    Symptom{"'string.h' file not found", missing_libc, true},
    Symptom{"bits/libc-header-start.h", missing_libc, true},
    Symptom{"'algorithm' file not found", missing_libcxx, true},
    Symptom{"'__config_site' file not found", missing_libcxx, true},
    Symptom{"unable to find library -lc++abi", "libc++abi for WebAssembly is missing", true},
    Symptom{"unable to find library -lc++", missing_libcxx, true},
    Symptom{"libclang_rt.builtins", "Clang's run-time library for WebAssembly is missing", true},
    Symptom{"undefined symbol: bitstep_game_entry",
            "no source names its game; end one with BITSTEP_GAME(YourClass)"},
    Symptom{"duplicate symbol: bitstep_game_entry",
            "a module holds one game, so only one source may have BITSTEP_GAME"},
    Symptom{"undefined symbol: bitstep::World::", one_world_advice},
    Symptom{"undefined symbol: bitstep::save_snapshot", one_world_advice},
};

}  // namespace

Result<std::vector<std::string>> find_compiler(const std::optional<std::string>& compiler) {
    const std::vector<std::string> names =
        compiler ? std::vector{*compiler} : std::vector<std::string>{"clang-19", "clang"};
    for (const std::string& name : names) {
        if (!run_process({name, "--version"})) continue;
        return std::vector<std::string>{name, "--target=wasm32-wasi", "-O2", "-mbulk-memory"};
    }
    return Error{"the compiler " + names.front() + " is missing; " + std::string{install_advice}};
}

std::string advice_on(std::string_view output) {
    for (const Symptom& symptom : symptoms) {
        if (output.find(symptom.output) == std::string_view::npos) continue;
        std::string advice{symptom.advice};
        return symptom.is_missing_tool ? advice.append("; ").append(install_advice) : advice;
    }
    return {};
}

}  // namespace bitstep::cli
