#pragma once

#include <fstream>
#include <iterator>
#include <memory>
#include <string>

#include "bitstep/modules.hpp"
#include "bitstep/state/snapshot.hpp"
#include "support/catch.hpp"

namespace bitstep::test {

inline void check_mentions(const std::string& text, std::initializer_list<std::string> parts) {
    for (const std::string& part : parts) {
        INFO('"' << text << "\" should mention \"" << part << '"');
        CHECK(text.find(part) != std::string::npos);
    }
}

/// The linked build of guests/tour.cpp, and a scene for it.
const Game& tour_game();
Scene tour_scene();

inline Bytes bytes_at(const std::string& path) {
    std::ifstream file{path, std::ios::binary};
    INFO(path);
    REQUIRE(file.is_open());
    const std::string text{std::istreambuf_iterator<char>{file}, {}};
    const auto bytes = std::as_bytes(std::span{text});
    return {bytes.begin(), bytes.end()};
}

inline Bytes guest_bytes(const std::string& name) {
    return bytes_at(BITSTEP_BINARY_DIR "/tests/modules/" + name + ".wasm");
}

template <class T, class E>
T value_of(Result<T, E> result) {
    INFO((result ? "" : result.error().message));
    REQUIRE(result.ok());
    return std::move(*result);
}

inline std::shared_ptr<const Game> guest_game(const std::string& name) {
    return value_of(load_game(guest_bytes(name)));
}

/// Empty for success.
template <class T>
std::string error_of(const Result<T>& result) {
    return result ? "" : result.error().message;
}

}  // namespace bitstep::test
