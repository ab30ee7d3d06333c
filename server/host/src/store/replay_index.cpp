#include "store/replay_index.hpp"

#include <utility>

#include "store/paths.hpp"

namespace bitstep::host {
namespace {

constexpr std::chrono::minutes scan_lifetime{1};

}  // namespace

void ReplayIndex::protect_name(const std::string& world) {
    const std::scoped_lock lock{mutex_};
    protected_names_.insert(world);
}

void ReplayIndex::release_name(const std::string& world) {
    const std::scoped_lock lock{mutex_};
    protected_names_.erase(world);
}

void ReplayIndex::note_set_aside(const std::string& world) {
    const std::scoped_lock lock{mutex_};
    set_aside_names_.insert(world);
    protected_names_.erase(world);
}

ReplayIndex::LiveSize ReplayIndex::open(const std::string& path, std::uint64_t size) {
    const std::scoped_lock lock{mutex_};
    erase_closed(path);
    last_closed_.clear();
    return live_[path] = std::make_shared<std::atomic<std::uint64_t>>(size);
}

void ReplayIndex::close(const std::string& path) {
    const std::scoped_lock lock{mutex_};
    const auto live = live_.extract(path);
    if (!live || settings_.replay_bytes_max == 0) return;
    add_closed(path, runtime_.unix_time(), *live.mapped());
    last_closed_ = path;
    if (is_scanning_) changed_during_scan_.insert(path);
}

void ReplayIndex::forget(const std::string& path) {
    const std::scoped_lock lock{mutex_};
    live_.erase(path);
    erase_closed(path);
    if (is_scanning_) changed_during_scan_.insert(path);
}

bool ReplayIndex::is_in_use(const std::string& path) const {
    const std::scoped_lock lock{mutex_};
    return live_.contains(path) ||
           (DataFolder::is_replay_path(path) && protected_names_.contains(name_in(file_of(path))));
}

void ReplayIndex::add_closed(const std::string& path, std::int64_t modified, std::uint64_t size) {
    erase_closed(path);
    const Age age{modified, number_in(file_of(path)), path};
    closed_ages_.emplace(path, age);
    closed_sizes_.emplace(age, size);
    closed_bytes_ += size;
}

void ReplayIndex::erase_closed(const std::string& path) {
    const auto age = closed_ages_.extract(path);
    if (!age) return;
    if (const auto size = closed_sizes_.extract(age.mapped())) closed_bytes_ -= size.mapped();
}

void ReplayIndex::scan() {
    if (settings_.replay_bytes_max == 0) return;
    const auto replays = folder_.list_kind(replay_files);
    const auto set_aside = folder_.set_aside_worlds();

    std::unique_lock lock{mutex_};
    const std::set<std::string> changed = std::exchange(changed_during_scan_, {});
    is_scanning_ = false;
    if (!replays || !set_aside) {
        return log_.warning("cannot prune replays: {}",
                            (replays ? set_aside.error() : replays.error()).text());
    }
    for (const auto& [path, age] : std::map{closed_ages_}) {
        if (!changed.contains(path)) erase_closed(path);
    }
    for (const StoredFile& replay : *replays) {
        if (live_.contains(replay.path) || changed.contains(replay.path)) continue;
        add_closed(replay.path, replay.modified, replay.size);
    }
    set_aside_names_.insert(set_aside->begin(), set_aside->end());
    scanned_at_ = runtime_.now();
    lock.unlock();
    prune();
}

void ReplayIndex::prune() {
    if (settings_.replay_bytes_max == 0) return;
    std::unique_lock lock{mutex_};
    if (is_scanning_) return;
    if (scanned_at_ == Instant{} || runtime_.now() > scanned_at_ + scan_lifetime) {
        runtime_.post(Pool::disk, [this] { scan(); });
        is_scanning_ = true;
        return;
    }
    const std::vector<std::string> excess = take_excess();
    lock.unlock();
    for (const std::string& path : excess) folder_.prune(path);
}

std::vector<std::string> ReplayIndex::take_excess() {
    std::uint64_t total = closed_bytes_;
    for (const auto& [path, size] : live_) total += *size;
    std::vector<std::string> excess;
    for (const auto& [age, size] : closed_sizes_) {
        if (total <= settings_.replay_bytes_max) break;
        const auto& path = std::get<std::string>(age);
        const std::string_view world = name_in(file_of(path));
        if (path == last_closed_ || protected_names_.contains(world) ||
            set_aside_names_.contains(world)) {
            continue;
        }
        excess.push_back(path);
        total -= size;
    }
    for (const std::string& path : excess) erase_closed(path);
    return excess;
}

}  // namespace bitstep::host
