// The data folder as the server itself uses it. stored_files.cpp has what clients can reach.
#include "store/data_folder.hpp"

#include <algorithm>

#include "store/paths.hpp"

namespace bitstep::host {
namespace {

Status at_path(const std::string& path, const Status& status) {
    return status ? status : Error{status.error().message, path};
}

Status write_and_sync(File& file, std::span<const std::byte> bytes) {
    if (Status written = file.append(bytes); !written) return written;
    return file.sync();
}

}  // namespace

Result<std::vector<std::string>> DataFolder::open() {
    if (const Status locked = disk_.lock(); !locked) return locked.error();
    for (const std::string_view folder : {worlds_folder, set_aside_folder, desync_files.folder,
                                          replay_files.folder, save_files.folder}) {
        if (const Status ready = prepare(std::string{folder}); !ready) return ready.error();
    }
    if (const Status synced = at_path(".", disk_.sync_folder(".")); !synced) return synced.error();

    const auto files = entries(std::string{worlds_folder});
    if (!files) return files.error();
    std::vector<std::string> worlds;
    for (const FileEntry& file : *files) {
        const std::string name{name_in(file.name)};
        if (is_valid_name(name) && file.name.substr(name.size()) == world_ending) {
            worlds.push_back(name);
        }
    }
    return worlds;
}

Status DataFolder::prepare(const std::string& folder) {
    if (Status made = at_path(folder, disk_.make_folder(folder)); !made) return made;
    const auto files = entries(folder);
    if (!files) return files.error();
    for (const FileEntry& file : *files) {
        if (!file.name.ends_with(temporary_ending)) {
            last_number_ = std::max(last_number_.load(), number_in(file.name));
        } else if (Status removed = remove(folder + '/' + file.name); !removed) {
            return removed;
        }
    }
    return {};
}

Result<std::vector<FileEntry>> DataFolder::entries(const std::string& folder) {
    auto files = disk_.list(folder);
    if (!files) return Error{files.error().message, folder};
    std::ranges::sort(*files, {}, &FileEntry::name);
    return files;
}

std::string DataFolder::save_path(std::string_view name) {
    return fmt::format("{}/{}{}", save_files.folder, name, save_files.ending);
}

std::string DataFolder::world_path(std::string_view name) {
    return fmt::format("{}/{}{}", worlds_folder, name, world_ending);
}

std::string DataFolder::new_replay_path(std::string_view world) {
    return fmt::format("{}/{}.{}{}", replay_files.folder, world, ++last_number_,
                       replay_files.ending);
}

std::string DataFolder::new_bundle_path(std::string_view world) {
    return fmt::format("{}/{}.{}", desync_files.folder, world, ++last_number_);
}

std::string DataFolder::new_tail_path(std::string_view world) {
    return fmt::format("{}/{}.{}.tail", set_aside_folder, world, ++last_number_);
}

bool DataFolder::is_replay_path(std::string_view path) {
    return folder_of(path) == replay_files.folder && is_of_kind(file_of(path), replay_files);
}

Result<std::unique_ptr<File>> DataFolder::open_file(const std::string& path, OpenMode mode) {
    auto file = disk_.open(path, mode);
    if (!file) return Error{file.error().message, path};
    return file;
}

Status DataFolder::replace(const std::string& path, std::span<const std::byte> bytes,
                           OpenMode mode) {
    const std::string temporary = fmt::format("{}.{}{}", path, ++last_temporary_, temporary_ending);
    const auto file = disk_.open(temporary, mode);
    if (!file) return Error{file.error().message, path};

    Status status = write_and_sync(**file, bytes);
    if (status) status = disk_.rename(temporary, path);
    if (!status) {
        // If this fails too, the next start removes it.
        (void)disk_.remove(temporary);
        return at_path(path, status);
    }
    if (folder_of(path) == save_files.folder) ++generation_;
    return sync_name(path);
}

Status DataFolder::remove(const std::string& path) {
    if (Status removed = at_path(path, disk_.remove(path)); !removed) return removed;
    if (folder_of(path) != worlds_folder) ++generation_;
    return sync_name(path);
}

Status DataFolder::sync_name(const std::string& path) {
    return at_path(path, disk_.sync_folder(std::string{folder_of(path)}));
}

Result<std::string> DataFolder::set_aside(std::string_view world) {
    const std::string from = world_path(world);
    const std::string to =
        fmt::format("{}/{}.{}{}", set_aside_folder, world, ++last_number_, world_ending);
    Status status = at_path(from, disk_.rename(from, to));
    if (status) status = sync_name(to);
    if (status) status = sync_name(from);
    if (!status) return status.error();
    return to;
}

void DataFolder::mark_in_use(const std::string& replay, bool in_use) {
    const std::scoped_lock lock{in_use_mutex_};
    if (in_use) {
        in_use_.insert(replay);
    } else {
        in_use_.erase(replay);
    }
}

bool DataFolder::is_in_use(const std::string& replay) const {
    const std::scoped_lock lock{in_use_mutex_};
    return in_use_.contains(replay);
}

}  // namespace bitstep::host
