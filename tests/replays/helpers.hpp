#pragma once

#include <string>
#include <string_view>

#include "bitstep/replays/verify.hpp"
#include "support/tally_game.hpp"

namespace bitstep::test {

using Outcome = Verification::Outcome;

inline Verification verified(const Bytes& bytes, const Game& game,
                             const VerifyOptions& options = {}) {
    return verify(MemoryFile{bytes}, {&game}, options);
}

inline Bytes first_bytes(Bytes bytes, std::uint64_t count) {
    bytes.resize(count);
    return bytes;
}

inline bool mentions(const std::string& text, std::string_view part) {
    return text.find(part) != std::string::npos;
}

}  // namespace bitstep::test
