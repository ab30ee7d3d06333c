#include <utility>

#include "bitstep/replays/match.hpp"
#include "bitstep/replays/verify.hpp"
#include "playback.hpp"

namespace bitstep {
namespace {

/// Passes bytes on, and remembers a failure so that it can be told from a fault of the game.
class ErrorTrackingSink final : public ByteSink {
public:
    explicit ErrorTrackingSink(ByteSink& sink) : sink_(sink) {}

    Status write(std::span<const std::byte> bytes) override { return status_ = sink_.write(bytes); }
    [[nodiscard]] const Status& status() const { return status_; }

private:
    ByteSink& sink_;
    Status status_;
};

FileError lost_frame(const Frame& frame, const Error& cause) {
    return {FileError::Kind::diverged, "cannot be recorded again without losing tick " +
                                           std::to_string(frame.tick) + ": " + cause.text()};
}

FileStatus repeat(const Record& record, Match& match) {
    if (const auto* step = std::get_if<record::Step>(&record)) {
        if (auto stepped = match.step(step->frame); !stepped) {
            return lost_frame(step->frame, stepped.error());
        }
    } else if (const auto* fault = std::get_if<record::Fault>(&record)) {
        if (auto stepped = match.step(fault->frame); !stepped && !match.faulted()) {
            return lost_frame(fault->frame, stepped.error());
        }
    } else if (std::holds_alternative<record::End>(record)) {
        if (auto closed = match.close(); !closed) return io_error(closed.error());
    }
    return {};
}

}  // namespace

FileStatus record_again(const ByteSource& source, const GameFinder& games, ByteSink& sink) {
    auto reader = ReplayReader::open(source);
    if (!reader) return reader.error();
    const auto code = games.find(reader->info(), reader->module());
    if (!code) return code.error();
    auto start = replays::load_next_keyframe(*reader, *code->game);
    if (!start) return start.error();
    ErrorTrackingSink watched{sink};
    auto match = Match::record(*std::move(start), watched);
    if (!match) return io_error(match.error());

    while (true) {
        const auto record = reader->next();
        if (!record) return record.error();
        if (std::holds_alternative<record::None>(*record)) return {};
        FileStatus repeated = repeat(*record, *match);
        if (!watched.status()) return io_error(watched.status().error());
        if (!repeated) return repeated;
    }
}

}  // namespace bitstep
