// The files that clients can list, read and delete, and that budgets prune.
#include <algorithm>
#include <set>
#include <tuple>

#include "store/data_folder.hpp"
#include "store/file_source.hpp"
#include "store/paths.hpp"

namespace bitstep::host {
namespace {

Refusal unknown_file(std::string_view path) {
    constexpr std::size_t shown_length = 300;
    return refusal("unknown_file", "there is no file '{}'", path.substr(0, shown_length));
}

}  // namespace

Result<std::vector<StoredFile>> DataFolder::list() {
    if (!settings_.viewed_file.empty()) return list_viewed();
    std::vector<StoredFile> all;
    for (const FileKind& kind : stored_kinds) {
        const auto files = list_kind(kind);
        if (!files) return files.error();
        all.insert(all.end(), files->begin(), files->end());
    }
    return all;
}

Result<std::vector<StoredFile>> DataFolder::list_kind(const FileKind& kind) {
    const auto files = entries(std::string{kind.folder});
    if (!files) return files.error();
    std::vector<StoredFile> stored;
    for (const FileEntry& file : *files) {
        if (!is_of_kind(file.name, kind)) continue;
        const std::string path = fmt::format("{}/{}", kind.folder, file.name);
        stored.push_back({path, kind.name, std::string{name_in(file.name)}, file.size,
                          file.modified, is_in_use(path)});
    }
    return stored;
}

Result<std::vector<StoredFile>> DataFolder::list_viewed() {
    const std::string& path = settings_.viewed_file;
    const auto files = entries(".");
    if (!files) return files.error();
    const auto entry = std::ranges::find(*files, path, &FileEntry::name);
    if (entry == files->end()) return std::vector<StoredFile>{};

    const auto file = open_file(path, OpenMode::read);
    if (!file) return file.error();
    const FileKind& kind = holds_snapshot(**file) ? save_files : replay_files;
    return std::vector<StoredFile>{{path, kind.name, path, entry->size, entry->modified}};
}

Outcome<void> DataFolder::check_stored(const std::string& path) const {
    const auto holds_it = [&path](const FileKind& kind) {
        return folder_of(path) == kind.folder && path.size() > kind.folder.size() &&
               is_of_kind(file_of(path), kind);
    };
    const bool is_reachable = settings_.viewed_file.empty()
                                  ? std::ranges::any_of(stored_kinds, holds_it)
                                  : path == settings_.viewed_file;
    if (!is_reachable) return unknown_file(path);
    return {};
}

Refusal DataFolder::explain_failure(const std::string& path, const Error& error) {
    const auto files = list();
    if (files && std::ranges::count(*files, path, &StoredFile::path) == 0)
        return unknown_file(path);
    return disk_refusal(error);
}

Outcome<std::unique_ptr<File>> DataFolder::open_stored(const std::string& path) {
    if (const Outcome<void> checked = check_stored(path); !checked) return checked.error();
    auto file = open_file(path, OpenMode::read);
    if (!file) return explain_failure(path, file.error());
    return *std::move(file);
}

Outcome<void> DataFolder::delete_stored(const std::string& path) {
    if (Outcome<void> checked = check_stored(path); !checked) return checked;
    if (is_in_use(path)) {
        return refusal("file_in_use", "'{}' is in use: close its world first", path);
    }
    if (const Status removed = remove(path); !removed)
        return explain_failure(path, removed.error());
    return {};
}

void DataFolder::prune_replays() {
    if (settings_.replay_bytes_max == 0) return;
    const std::scoped_lock lock{pruning_mutex_};
    auto replays = list_kind(replay_files);
    const auto set_aside = entries(std::string{set_aside_folder});
    if (!replays || !set_aside) {
        return log_.warning("cannot prune replays: {}",
                            (replays ? set_aside.error() : replays.error()).text());
    }
    // A world that was set aside may yet be brought back, from a replay that was never closed.
    std::set<std::string_view> spared;
    for (const FileEntry& file : *set_aside) {
        if (file.name.ends_with(world_ending)) spared.insert(name_in(file.name));
    }

    std::uint64_t total = 0;
    for (const StoredFile& replay : *replays) total += replay.size;
    std::ranges::sort(*replays, {}, [](const StoredFile& replay) {
        return std::tuple{replay.modified, number_in(file_of(replay.path)), replay.path};
    });
    for (const StoredFile& replay : *replays) {
        if (total <= settings_.replay_bytes_max) break;
        if (!replay.in_use && !spared.contains(replay.name) && prune(replay)) total -= replay.size;
    }
}

void DataFolder::prune_bundles() {
    const std::scoped_lock lock{pruning_mutex_};
    const auto files = list_kind(desync_files);
    if (!files) return log_.warning("cannot prune desync bundles: {}", files.error().text());

    std::set<std::uint64_t> kept;
    for (const StoredFile& file : *files) kept.insert(number_in(file_of(file.path)));
    while (kept.size() > settings_.desync_bundles_max) kept.erase(kept.begin());
    for (const StoredFile& file : *files) {
        if (!kept.contains(number_in(file_of(file.path)))) prune(file);
    }
}

bool DataFolder::prune(const StoredFile& file) {
    const Status removed = remove(file.path);
    if (removed) {
        log_.info("pruned {}", file.path);
    } else {
        log_.warning("cannot prune {}", removed.error().text());
    }
    return removed.ok();
}

}  // namespace bitstep::host
