#include "bitstep/replays/reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "bitstep/internal/frame_bytes.hpp"
#include "bitstep/internal/loaded_game.hpp"
#include "bitstep/version.hpp"
#include "file_errors.hpp"
#include "pages.hpp"

namespace bitstep {
namespace {

using internal::ByteReader;
using layout::RecordKind;
using replays::damaged;

/// Checks the start of a file, and returns the checksum with which the chain starts.
FileResult<std::uint64_t> read_preamble(const ByteSource& source, ReplayInfo& info) {
    std::array<std::byte, layout::preamble_bytes> bytes{};
    const auto count = source.read(0, bytes);
    if (!count) return io_error(count.error());

    ByteReader in{std::span{bytes}.subspan(layout::magic.size())};
    info.format = in.u32();
    const std::uint64_t checksum = in.u64();
    internal::ByteWriter sound;
    const bool has_checksum = checksum == layout::write_preamble(sound, info.format);

    if (*count == 0) return damaged("the file is empty");
    if (*count < bytes.size() &&
        std::ranges::equal(std::span{bytes}.first(std::min(*count, layout::magic.size())),
                           sound.view().first(std::min(*count, layout::magic.size())))) {
        return damaged("it is cut off in its header");
    }
    if (!is_replay(bytes) && !has_checksum) {
        return FileError{FileError::Kind::foreign, "not a Bitstep replay"};
    }
    if (!is_replay(bytes) || !has_checksum) return damaged("its first bytes fail their checksum");
    if (auto known = replays::require_version("format", info.format, format_version); !known) {
        return known.error();
    }
    return checksum;
}

std::uint32_t read_version(ByteReader& in) {
    const std::uint64_t version = in.varint();
    if (version > UINT32_MAX) in.fail();
    return static_cast<std::uint32_t>(version);
}

Text read_filled_text(ByteReader& in) {
    const std::string_view text = in.text();
    if (text.empty()) in.fail();
    return text;
}

Frame read_frame_of(Tick tick, ByteReader& in) {
    auto frame = internal::read_frame(in);
    if (!frame) {
        in.fail();
        return {};
    }
    frame->tick = tick;
    return *std::move(frame);
}

/// `tick` is the last whole one, counting this record.
Record read_body(RecordKind kind, Tick tick, ByteReader& in) {
    switch (kind) {
        case RecordKind::keyframe:
            return record::Keyframe{tick, in.raw(in.remaining())};
        case RecordKind::step:
            return record::Step{read_frame_of(tick, in), in.u64(), in.u64()};
        case RecordKind::fault:
            return record::Fault{read_frame_of(tick + 1, in), read_filled_text(in)};
        case RecordKind::end:
            return record::End{in.u64()};
        case RecordKind::header:
            break;
    }
    in.fail();
    return record::None{};
}

bool may_follow(std::optional<RecordKind> last, RecordKind kind) {
    if (!last) return kind == RecordKind::header;
    if (last == RecordKind::header) return kind == RecordKind::keyframe;
    if (last == RecordKind::fault) return kind == RecordKind::end;
    return kind == RecordKind::step || kind == RecordKind::keyframe || kind == RecordKind::fault ||
           kind == RecordKind::end;
}

}  // namespace

class ReplayReader::Records {
public:
    explicit Records(const ByteSource& source) : pages_(source) {}

    [[nodiscard]] const ReplayInfo& info() const { return info_; }
    [[nodiscard]] const ReplayPlace& place() const { return place_; }
    [[nodiscard]] layout::ByteView module() const { return module_; }

    FileStatus read_header(const ByteSource& source) {
        const auto chain = read_preamble(source, info_);
        if (!chain) return chain.error();
        place_ = {{.offset = layout::preamble_bytes, .chain = *chain}};
        const auto found = advance();
        if (!found) return found.error();
        if (!*found) return damaged("it is cut off in its header");

        ByteReader in{body()};
        info_.rules = read_version(in);
        info_.game = read_filled_text(in);
        info_.game_version = read_version(in);
        info_.start_tick = in.varint();
        if (info_.format >= internal::module_format) {
            for (std::uint8_t& byte : info_.module.emplace().bytes) byte = in.u8();
            module_ = in.raw(in.remaining());
            if (module_.empty()) in.fail();
        }
        if (in.failed() || in.remaining() > 0) return damaged("its header makes no sense");
        place_.tick = info_.start_tick;
        start_ = {place_.offset, place_.chain, place_.tick};
        return replays::require_version("rules", info_.rules, rules_version);
    }

    FileResult<Record> next() {
        const ReplayMark before{place_.offset, place_.chain, place_.tick};
        const auto found = advance();
        if (!found) return found.error();
        if (!*found) {
            if (last_ == RecordKind::header) return damaged("it is cut off in its first snapshot");
            return Record{record::None{}};
        }
        ByteReader in{body()};
        Record record = read_body(*last_, place_.tick, in);
        if (in.failed() || in.remaining() > 0) return bad_record(before, "makes no sense");
        return record;
    }

    FileStatus seek(Tick tick) {
        const auto marked = pages_.find_marked_keyframe(tick);
        if (!marked) return marked.error();
        ReplayMark best = marked->value_or(start_);
        stand_before_keyframe(best);
        // A later keyframe may have no sync marker yet. Damage ends the search without an error,
        // since it may lie beyond what the caller goes on to read.
        while (place_.tick <= tick) {
            const auto found = advance();
            if (!found || !*found) break;
            best = place_.keyframe;
        }
        stand_before_keyframe(best);
        return {};
    }

private:
    void stand_before_keyframe(const ReplayMark& keyframe) {
        place_ = {keyframe, {}};
        last_ = RecordKind::header;
    }

    /// Moves past one whole record, if there is one.
    FileResult<bool> advance() {
        module_ = {};
        pages_.start_at(place_);
        if (last_ == RecordKind::end) {
            auto has_more = pages_.has_more();
            if (has_more && *has_more) return damaged("bytes follow its end mark");
            return has_more;
        }
        auto found = read_record();
        const bool is_damaged = !found && found.error().kind == FileError::Kind::damaged;
        if (is_damaged && pages_.is_in_zero_tail()) return false;
        return found;
    }

    FileResult<bool> read_record() {
        if (auto read = pages_.read(layout::head_bytes, bytes_); !read || !*read) return read;
        ByteReader head{bytes_};
        const std::uint8_t kind_byte = head.u8();
        const std::uint8_t size_byte = head.u8();
        if (head.u8() != layout::head_check(kind_byte, size_byte)) {
            return bad_record(place_, "has a wrong head");
        }
        const auto kind = static_cast<RecordKind>(kind_byte);
        if (!may_follow(last_, kind)) return bad_record(place_, "is out of place");

        std::uint64_t size = size_byte;
        if (size_byte == layout::long_size) {
            if (auto read = pages_.read(layout::long_size_bytes, bytes_); !read || !*read)
                return read;
            ByteReader in{bytes_};
            size = in.u32();
            if (size != ~in.u32() || size < layout::long_size) {
                return bad_record(place_, "has a wrong size");
            }
        }
        if (auto read = pages_.read(size + layout::checksum_bytes, bytes_); !read || !*read)
            return read;
        const std::uint64_t checksum = layout::record_checksum(kind, body(), place_.chain);
        if (ByteReader{std::span{bytes_}.last(layout::checksum_bytes)}.u64() != checksum) {
            return bad_record(place_, "fails its checksum");
        }
        layout::advance(place_, kind, pages_.offset(), checksum);
        last_ = kind;
        return true;
    }

    [[nodiscard]] layout::ByteView body() const {
        return std::span{bytes_}.first(bytes_.size() - layout::checksum_bytes);
    }

    [[nodiscard]] FileError bad_record(const ReplayMark& at, const std::string& how) const {
        const std::string after = last_ ? ", after tick " + std::to_string(at.tick) + "," : "";
        return damaged("the record at byte " + std::to_string(at.offset) + after + " " + how);
    }

    replays::PageReader pages_;
    ReplayInfo info_;
    ReplayMark start_;
    ReplayPlace place_;
    std::optional<RecordKind> last_;
    /// The last record's body and checksum.
    Bytes bytes_;
    /// Points into the header's body while that is the last record.
    layout::ByteView module_;
};

bool is_replay(std::span<const std::byte> start) {
    const auto magic = std::as_bytes(std::span{layout::magic});
    return start.size() >= magic.size() && std::ranges::equal(start.first(magic.size()), magic);
}

FileResult<ReplayReader> ReplayReader::open(const ByteSource& source) {
    auto records = std::make_unique<Records>(source);
    if (auto read = records->read_header(source); !read) return read.error();
    return ReplayReader{std::move(records)};
}

ReplayReader::ReplayReader(std::unique_ptr<Records> records) : records_(std::move(records)) {}
ReplayReader::ReplayReader(ReplayReader&& other) noexcept = default;
ReplayReader& ReplayReader::operator=(ReplayReader&& other) noexcept = default;
ReplayReader::~ReplayReader() = default;

const ReplayInfo& ReplayReader::info() const {
    return records_->info();
}

std::span<const std::byte> ReplayReader::module() const {
    return records_->module();
}

const ReplayPlace& ReplayReader::place() const {
    return records_->place();
}

FileResult<Record> ReplayReader::next() {
    return records_->next();
}

FileStatus ReplayReader::seek(Tick tick) {
    return records_->seek(tick);
}

FileResult<ReplaySummary> summarize(const ByteSource& source) {
    auto reader = ReplayReader::open(source);
    if (!reader) return reader.error();
    if (auto found = reader->seek(ReplayReader::last_tick); !found) return found.error();
    ReplaySummary summary{.info = reader->info()};
    while (true) {
        const auto record = reader->next();
        if (!record) return record.error();
        if (std::holds_alternative<record::None>(*record)) break;
        if (const auto* fault = std::get_if<record::Fault>(&*record)) summary.fault = fault->cause;
        summary.closed = std::holds_alternative<record::End>(*record);
    }
    summary.end = reader->place();
    return summary;
}

}  // namespace bitstep
