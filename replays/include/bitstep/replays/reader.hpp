#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "bitstep/modules.hpp"
#include "bitstep/replays/io.hpp"

namespace bitstep {

/// Why a replay or a snapshot cannot be used.
struct FileError {
    enum class Kind : std::uint8_t {
        /// Reading or writing failed.
        io,
        /// It is some other sort of file.
        foreign,
        damaged,
        /// It needs another game, game version or release, which the message names.
        unsupported,
        /// It does not hold the tick that was asked for.
        out_of_range,
        /// The file is intact, but this build computes different results.
        diverged,
    };

    Kind kind = Kind::io;
    std::string message;
};

/// A failure of a source or a sink, as an error about its file.
inline FileError io_error(const Error& error) {
    return {FileError::Kind::io, error.text()};
}

template <class T>
using FileResult = Result<T, FileError>;
using FileStatus = FileResult<void>;

/// Whether `start`, the first eight bytes of a file or more, has a replay's magic number.
[[nodiscard]] bool is_replay(std::span<const std::byte> start);

/// A replay's header.
struct ReplayInfo {
    std::uint32_t format = 0;
    std::uint32_t rules = 0;
    Text game;
    std::uint32_t game_version = 0;
    /// The tick of the snapshot that it starts from. Its first frame is for the next one.
    Tick start_tick = 0;
    /// The module of a WebAssembly game. A linked game has none.
    std::optional<ModuleDigest> module;

    bool operator==(const ReplayInfo&) const = default;
};

/// The records of a replay.
namespace record {

struct Keyframe {
    Tick tick = 0;
    /// Valid until the reader is next used.
    std::span<const std::byte> snapshot;
};

/// One whole tick, which is `frame.tick`.
struct Step {
    Frame frame;
    std::uint64_t state_hash = 0;
    std::uint64_t events_hash = 0;
};

/// The frame that faulted the world, and so made no tick.
struct Fault {
    Frame frame;
    Text cause;
};

struct End {
    /// Of the closing report.
    std::uint64_t events_hash = 0;
};

/// No whole record follows: the replay has ended, was cut off, or is still being written.
struct None {};

}  // namespace record

/// A later release may add alternatives at the end, so give a visitor a default case.
using Record =
    std::variant<record::None, record::Keyframe, record::Step, record::Fault, record::End>;

/// A point between two records. Take one from a reader: it means nothing in another file.
struct ReplayMark {
    /// The bytes of the file before it.
    std::uint64_t offset = 0;
    /// The checksum of the record before it.
    std::uint64_t chain = 0;
    /// The last whole tick.
    Tick tick = 0;

    bool operator==(const ReplayMark&) const = default;
};

/// A position at which reading or writing can resume.
struct ReplayPlace : ReplayMark {
    /// The point just before the last keyframe.
    ReplayMark keyframe;
};

/// Streams the records of a replay, with no game. It checks every byte that it reads, and holds
/// one record at a time.
class ReplayReader {
public:
    static constexpr Tick last_tick = std::numeric_limits<Tick>::max();

    /// The first record is the keyframe that the replay starts from. `source` must outlive it.
    static FileResult<ReplayReader> open(const ByteSource& source);

    ReplayReader(ReplayReader&& other) noexcept;
    ReplayReader& operator=(ReplayReader&& other) noexcept;
    ~ReplayReader();

    [[nodiscard]] const ReplayInfo& info() const;
    /// The bytes of `info().module`. Take them before the first `next` or `seek`: from then on it
    /// is empty.
    [[nodiscard]] std::span<const std::byte> module() const;
    /// After the last record that was read.
    [[nodiscard]] const ReplayPlace& place() const;

    /// After `record::None` it may be called again, and goes on if the file has grown.
    FileResult<Record> next();
    /// Moves to the last complete keyframe at or before `tick`, or else to the first keyframe.
    /// It binary-searches the file, and then reads about one keyframe interval.
    FileStatus seek(Tick tick);

private:
    class Records;
    explicit ReplayReader(std::unique_ptr<Records> records);

    std::unique_ptr<Records> records_;
};

struct ReplaySummary {
    ReplayInfo info;
    /// After the last whole record.
    ReplayPlace end;
    /// Whether it has its end mark.
    bool closed = false;
    /// What faulted the world, or empty.
    Text fault;
};

/// Reads only the start of a replay and what follows its last keyframe, and needs no game.
FileResult<ReplaySummary> summarize(const ByteSource& source);

}  // namespace bitstep
