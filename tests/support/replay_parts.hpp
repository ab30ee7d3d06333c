// Takes a replay apart and puts it together with sound checksums. It follows
// docs/reference/replay-format.md and shares no code with the reader or the writer, so it also
// checks that page.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "bitstep/internal/bytes.hpp"
#include "bitstep/state/snapshot.hpp"

namespace bitstep::test {

struct RecordPart {
    char kind = 0;
    Bytes body;
};

struct ReplayParts {
    std::uint32_t format = 1;
    std::vector<RecordPart> records;

    explicit ReplayParts(const Bytes& file) {
        Bytes content;
        for (std::size_t at = 20; at < file.size(); ++at) {
            if (at < 4096 || at % 4096 >= 32) content.push_back(file[at]);
        }
        for (internal::ByteReader in{content}; in.remaining() > 0; in.u64()) {
            const auto kind = static_cast<char>(in.u8());
            std::uint32_t size = in.u8();
            in.u8();
            if (size == 255) size = static_cast<std::uint32_t>(in.u64());
            const auto body = in.raw(size);
            records.push_back({kind, {body.begin(), body.end()}});
        }
    }

    /// The `number`th record of a kind, from 1.
    RecordPart& nth(char kind, std::size_t number) {
        for (RecordPart& record : records) {
            if (record.kind == kind && --number == 0) return record;
        }
        return records.at(records.size());
    }

    void spoil_state_hash(Tick tick) { *(nth('T', tick).body.end() - 16) ^= std::byte{1}; }
    void spoil_events_hash(Tick tick) { *(nth('T', tick).body.end() - 8) ^= std::byte{1}; }

    /// For a replay that starts at tick 0.
    [[nodiscard]] Bytes sealed() const {
        internal::ByteWriter file;
        file.u64(0x0A1A0A0D52534289);
        file.u32(format);
        std::uint64_t chain = internal::checksum(file.view());
        file.u64(chain);
        std::array<std::uint64_t, 3> keyframe{};
        Tick tick = 0;
        for (const RecordPart& record : records) {
            const std::array<std::uint64_t, 3> before{file.size(), chain, tick};
            chain = internal::checksum(record.body, chain + static_cast<std::uint8_t>(record.kind));
            for (const std::byte byte : framed(record, chain)) {
                if (file.size() % 4096 == 0) add_sync_marker(file, keyframe);
                file.raw({&byte, 1});
            }
            if (record.kind == 'K') keyframe = before;
            if (record.kind == 'T') ++tick;
        }
        return file.take();
    }

private:
    static Bytes framed(const RecordPart& record, std::uint64_t checksum) {
        const auto size = static_cast<std::uint32_t>(record.body.size());
        const auto kind = static_cast<std::uint8_t>(record.kind);
        const auto size_byte = static_cast<std::uint8_t>(size < 255 ? size : 255);
        internal::ByteWriter out;
        out.u8(kind);
        out.u8(size_byte);
        out.u8(static_cast<std::uint8_t>(255 ^ kind ^ size_byte));
        if (size >= 255) out.u64(std::uint64_t{~size} << 32 | size);
        out.raw(record.body);
        out.u64(checksum);
        return out.take();
    }

    static void add_sync_marker(internal::ByteWriter& file,
                                const std::array<std::uint64_t, 3>& keyframe) {
        const std::size_t offset = file.size();
        for (const std::uint64_t field : keyframe) file.u64(field);
        file.u64(internal::checksum(file.view().subspan(offset), offset));
    }
};

}  // namespace bitstep::test
