#pragma once

#include <string>
#include <string_view>

#include "cli_support.hpp"
#include "support/tally_game.hpp"
#include "support/temp_folder.hpp"

namespace bitstep::test {

inline std::string text_of_bytes(const Bytes& bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Writes a closed replay with a keyframe every ten ticks, and returns its path.
inline std::string write_tally(const TempFolder& folder, std::string_view name,
                               const Quirks& quirks = {}, Tick ticks = 25) {
    return folder.write(name, text_of_bytes(tally_replay(Tally{quirks}, ticks)));
}

/// Writes a replay whose last byte is missing.
inline std::string write_cut_tally(const TempFolder& folder, std::string_view name) {
    Bytes bytes = tally_replay(Tally{}, 25);
    bytes.pop_back();
    return folder.write(name, text_of_bytes(bytes));
}

/// Writes a replay with one wrong byte in its middle.
inline std::string write_damaged_tally(const TempFolder& folder, std::string_view name) {
    Bytes bytes = tally_replay(Tally{}, 25);
    bytes[bytes.size() / 2] ^= std::byte{4};
    return folder.write(name, text_of_bytes(bytes));
}

/// Runs the command line of one build of the tally game.
inline CliRun run_tally(std::vector<std::string> arguments, const Quirks& quirks = {}) {
    const Tally game{quirks};
    return run_cli(std::move(arguments), {&game});
}

inline bool prints(const CliRun& run, std::string_view words) {
    return run.out.find(words) != std::string::npos;
}

}  // namespace bitstep::test
