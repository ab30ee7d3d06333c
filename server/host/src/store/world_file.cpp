#include "store/world_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "answer.hpp"
#include "store/data_folder.hpp"

namespace bitstep::host {
namespace {

constexpr std::int64_t world_file_format = 1;

std::string record_text(const SeatRecord& record) {
    return ObjectBuilder{}
        .field("seat", record.seat)
        .field("secret_digest", record.secret_digest)
        .field("join_tick", record.join_tick)
        .field("join", record.join)
        .text();
}

Status read_records(const json::Tree& list, std::vector<SeatRecord>& records) {
    const auto items = json::items(list);
    if (!items) return Error{"expected a list"};
    for (const json::Tree* item : *items) {
        SeatRecord& record = records.emplace_back();
        json::ObjectReader object{*item};
        object.required("seat", record.seat, {0, seats_max - 1});
        object.required("secret_digest", record.secret_digest);
        object.required("join_tick", record.join_tick);
        object.required("join", record.join);
        if (Status status = object.finish(); !status) return status;
    }
    return {};
}

std::string kick_text(const KickCounts::value_type& kick) {
    return ObjectBuilder{}.field("seat", kick.first).field("count", kick.second).text();
}

Status read_kicks(const json::Tree& list, KickCounts& kicks) {
    const auto items = json::items(list);
    if (!items) return Error{"expected a list"};
    for (const json::Tree* item : *items) {
        Seat seat = 0;
        json::ObjectReader object{*item};
        object.required("seat", seat, {0, seats_max - 1});
        object.required("count", kicks[seat]);
        if (Status status = object.finish(); !status) return status;
    }
    return {};
}

Status read_fields(std::string_view text, WorldFile& file) {
    const auto document = json::parse(text);
    if (!document) return document.error();
    json::ObjectReader object{**document};
    std::uint32_t format = 0;
    object.required("format", format, {world_file_format, world_file_format});
    object.required("id", file.setup.id);
    file.setup.pacing = read_pacing(object);
    object.required("seats", file.setup.seats, {0, seats_max});
    object.required("start_tick", file.setup.start_tick);
    object.optional("awaits_seats", file.setup.awaits_seats);
    object.required("replay", file.replay);
    if (const json::Tree* list = object.take_required("players")) {
        object.note("players", read_records(*list, file.records));
    }
    if (const json::Tree* list = object.take("kicks")) {
        object.note("kicks", read_kicks(*list, file.kicks));
    }
    object.optional("build_id", file.build_id);
    if (Status status = object.finish(); !status) return status;
    if (!DataFolder::is_replay_path(file.replay)) return Error{"is no replay's path", "/replay"};
    return {};
}

}  // namespace

Pacing read_pacing(json::ObjectReader& object) {
    std::string name{name_of(Pacing::realtime)};
    object.optional("pacing", name);
    if (const std::optional<Pacing> pacing = parse_pacing(name)) return *pacing;
    object.note("pacing", Error{fmt::format("expected one of {}", fmt::join(pacing_names, ", "))});
    return Pacing::realtime;
}

Status write_world_file(DataFolder& folder, const WorldFile& file) {
    const std::string text = ObjectBuilder{}
                                 .field("format", world_file_format)
                                 .field("id", file.setup.id)
                                 .field("pacing", name_of(file.setup.pacing))
                                 .field("seats", file.setup.seats)
                                 .field("start_tick", file.setup.start_tick)
                                 .field("awaits_seats", file.setup.awaits_seats)
                                 .field("replay", file.replay)
                                 .list("players", file.records, record_text)
                                 .list("kicks", file.kicks, kick_text)
                                 .field("build_id", file.build_id)
                                 .text();
    return folder.replace(DataFolder::world_path(file.setup.name), std::as_bytes(std::span{text}),
                          OpenMode::create_private);
}

Result<WorldFile> parse_world_file(const std::string& world, std::span<const std::byte> bytes) {
    WorldFile file{.setup = {.name = world}};
    const std::string_view text{reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    if (const Status read = read_fields(text, file); !read) return read.error();
    return file;
}

}  // namespace bitstep::host
