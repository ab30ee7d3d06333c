#include "store/archive.hpp"

#include <utility>

#include "context.hpp"

namespace bitstep::host {
namespace {

/// Up to this far ahead, playing on is likely to cost less than starting from a keyframe.
constexpr Tick play_on_ticks_max = 300;

Outcome<World> read_save(File& file, const std::string& path, const Games& games) {
    const Result<Bytes> bytes = read_all(FileSource{file});
    if (!bytes) return disk_refusal({bytes.error().message, path});
    auto world = open_snapshot(*bytes, games);
    if (!world) return file_refusal(path, world.error());
    return *std::move(world);
}

}  // namespace

Refusal file_refusal(std::string_view what, const FileError& error) {
    const char* reason = "bad_file";
    if (error.kind == FileError::Kind::io) reason = "disk_error";
    if (error.kind == FileError::Kind::out_of_range) reason = "unknown_tick";
    return refusal(reason, "{}: {}", what, error.message);
}

Outcome<World> load_save(Context& context, const std::string& path) {
    const auto file = context.folder.open_stored(path);
    if (!file) return file.error();
    return read_save(**file, path, context.games);
}

Outcome<std::unique_ptr<Archive>> Archive::open(Context& context, const std::string& path) {
    const std::uint64_t generation = context.folder.generation();
    auto file = context.folder.open_stored(path);
    if (!file) return file.error();
    auto archive = std::make_unique<Archive>(context, path, generation, *std::move(file));
    if (holds_snapshot(*archive->file_)) {
        auto world = read_save(*archive->file_, path, context.games);
        if (!world) return world.error();
        archive->snapshot_ = *std::move(world);
    }
    return archive;
}

Archive::Archive(Context& context, std::string path, std::uint64_t generation,
                 std::unique_ptr<File> file)
    : context_(context),
      path_(std::move(path)),
      generation_(generation),
      file_(std::move(file)),
      source_(*file_) {}

bool Archive::is_current(const std::string& path) const {
    return path == path_ && generation_ == context_.folder.generation();
}

Outcome<Extent> Archive::extent() {
    if (snapshot_) return Extent{snapshot_->tick(), snapshot_->tick()};
    const auto summary = summarize(source_);
    if (!summary) return file_refusal(path_, summary.error());
    return Extent{summary->info.start_tick, summary->end.tick, summary->closed, summary->fault};
}

Outcome<Moment> Archive::seek(std::optional<Tick> tick) {
    if (!tick) {
        const Outcome<Extent> whole = extent();
        if (!whole) return whole.error();
        tick = whole->last_tick;
    }
    first_report_.tick = first_frame_.tick = *tick;
    const auto at_start = [this](const World& world) {
        return Moment{world, first_report_, first_frame_, world.hash()};
    };
    if (snapshot_) {
        if (*tick == snapshot_->tick()) return at_start(*snapshot_);
        return refusal("unknown_tick", "{}: holds only tick {}", path_, snapshot_->tick());
    }
    if (std::exchange(is_playing_, true)) player_.reset();
    const FileStatus played = play_to(*tick);
    is_playing_ = false;
    if (!played) {
        player_.reset();
        return file_refusal(path_, played.error());
    }
    if (*tick == player_->info().start_tick) return at_start(player_->world());
    return Moment{player_->world(), player_->report(), player_->frame(), player_->hash()};
}

FileStatus Archive::play_to(Tick tick) {
    const bool can_play_on = player_ && player_->world().tick() <= tick &&
                             tick - player_->world().tick() <= play_on_ticks_max;
    if (!can_play_on) {
        if (FileStatus opened = reopen_before(tick); !opened) return opened;
    }
    while (player_->world().tick() < tick) {
        const FileResult<bool> played = player_->next();
        if (!played) return played.error();
        if (!*played) {
            return FileError{
                FileError::Kind::out_of_range,
                fmt::format("has no tick {}: its last is {}", tick, player_->world().tick())};
        }
    }
    return {};
}

FileStatus Archive::reopen_before(Tick tick) {
    player_.reset();
    const auto reader = ReplayReader::open(source_);
    if (!reader) return reader.error();
    // A tick's report comes only from playing that tick.
    const Tick from = tick > reader->info().start_tick ? tick - 1 : tick;
    auto player = Player::open(source_, context_.games, from);
    if (!player) return player.error();
    player_ = *std::move(player);
    return {};
}

}  // namespace bitstep::host
