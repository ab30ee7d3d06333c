#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "bitstep/replays/reader.hpp"
#include "context.hpp"

namespace bitstep::cli {

// No error here repeats the path.

/// A file or a pipe, with its kind as detected from its magic number.
struct OpenedFile {
    enum class Kind : std::uint8_t { replay, snapshot, other };

    Kind kind = Kind::other;
    std::unique_ptr<ByteSource> source;
};

FileResult<OpenedFile> open_file(const std::string& path);

/// The same, but it refuses what is neither a replay nor a snapshot.
FileResult<OpenedFile> open_recording(const std::string& path);

/// The world in a snapshot or a replay. With no `tick`, a replay gives its last whole one.
FileResult<World> open_recorded_world(const OpenedFile& file, const GameFinder& known,
                                      std::optional<Tick> tick = std::nullopt);

/// The same, but `file` may also be a scene, whose warnings are printed under its `path`.
FileResult<World> open_world(const std::string& path, const OpenedFile& file,
                             const Context& context, std::optional<Tick> tick = std::nullopt);

/// Prints the error, and returns `Exit::different` for a divergence or else `Exit::error`.
[[nodiscard]] Exit fail(const Context& context, const std::string& path, const FileError& error);

}  // namespace bitstep::cli
