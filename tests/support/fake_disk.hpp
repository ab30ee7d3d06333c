// A data folder in memory, which can fail any operation and lose what was not synced.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bitstep/host/disk.hpp"
#include "bitstep/state/snapshot.hpp"

namespace bitstep::test {

/// It outlives the hosts that use it, one after another.
class FakeDisk final : public host::Disk {
public:
    /// Is asked before each operation, such as "append" or "sync", and returns whether it fails.
    using Fault = std::function<bool(std::string_view operation, const std::string& path)>;
    static constexpr const char* failure = "No space left on device";

    /// An empty one ends the failures. A failed append writes half of its bytes.
    void fail_when(Fault fault) { fault_ = std::move(fault); }

    /// What the death of the process does. All that was written stays.
    void unlock() { locked_ = false; }

    /// Undoes the changes to folders that were not synced, and keeps of each file what was synced
    /// and, with a seed other than 0, some first part of the rest.
    void lose_power(std::uint64_t seed = 0) {
        unlock();
        std::mt19937_64 random{seed};
        files_ = synced_files_;
        for (const auto& [path, node] : files_) {
            const std::size_t unsynced = node->bytes.size() - node->synced_size;
            node->synced_size += seed == 0 ? 0 : random() % (unsynced + 1);
            node->bytes.resize(node->synced_size);
        }
    }

    // For a test to look at the files, or to plant them.

    [[nodiscard]] bool has(const std::string& path) const { return files_.contains(path); }
    [[nodiscard]] const Bytes& bytes(const std::string& path) const {
        return files_.at(path)->bytes;
    }
    [[nodiscard]] std::vector<std::string> paths(std::string_view start = "") const {
        std::vector<std::string> found;
        for (const auto& [path, node] : files_) {
            if (path.starts_with(start)) found.push_back(path);
        }
        return found;
    }
    void put(const std::string& path, const Bytes& bytes) {
        files_[path] = synced_files_[path] =
            std::make_shared<Node>(Node{bytes, bytes.size(), ++writes_});
    }

    Status lock() override {
        if (fails("lock", ".")) return Error{failure};
        if (std::exchange(locked_, true)) return Error{"another server is using the data folder"};
        return {};
    }
    Status make_folder(const std::string& folder) override {
        return attempt("make_folder", folder);
    }

    Result<std::vector<host::FileEntry>> list(const std::string& folder) override {
        if (fails("list", folder)) return Error{failure};
        std::vector<host::FileEntry> entries;
        for (const auto& [path, node] : files_) {
            if (folder_of(path) != folder) continue;
            entries.push_back(
                {path.substr(path.rfind('/') + 1), node->bytes.size(), node->modified});
        }
        return entries;
    }

    Status sync_folder(const std::string& folder) override {
        if (fails("sync_folder", folder)) return Error{failure};
        const auto is_inside = [&folder](const auto& file) {
            return folder_of(file.first) == folder;
        };
        std::erase_if(synced_files_, is_inside);
        std::ranges::copy_if(files_, std::inserter(synced_files_, synced_files_.end()), is_inside);
        return {};
    }

    Result<std::unique_ptr<host::DiskFile>> open(const std::string& path,
                                                 host::OpenMode mode) override {
        if (fails("open", path)) return Error{failure};
        const bool creates =
            mode == host::OpenMode::create || mode == host::OpenMode::create_private;
        if (has(path) == creates) return Error{creates ? "File exists" : missing};
        if (creates) files_[path] = std::make_shared<Node>();
        return std::unique_ptr<host::DiskFile>{std::make_unique<FakeFile>(*this, path)};
    }

    Status rename(const std::string& from, const std::string& to) override {
        if (fails("rename", to)) return Error{failure};
        if (!has(from)) return Error{missing};
        files_[to] = files_.extract(from).mapped();
        return {};
    }

    Status remove(const std::string& path) override {
        if (fails("remove", path)) return Error{failure};
        return files_.erase(path) == 1 ? Status{} : Error{missing};
    }

private:
    static constexpr const char* missing = "No such file or directory";

    struct Node {
        Bytes bytes;
        std::size_t synced_size = 0;
        /// Each write counts as a second.
        std::int64_t modified = 0;
    };

    class FakeFile final : public host::DiskFile {
    public:
        FakeFile(FakeDisk& disk, const std::string& path)
            : disk_(disk), path_(path), node_(disk.files_.at(path)) {}

        Result<std::uint64_t> size() override {
            if (disk_.fails("size", path_)) return Error{failure};
            return node_->bytes.size();
        }
        Result<std::size_t> read(std::uint64_t offset, std::span<std::byte> bytes) override {
            if (disk_.fails("read", path_)) return Error{failure};
            const auto rest =
                std::span{node_->bytes}.subspan(std::min(offset, node_->bytes.size()));
            const std::size_t count = std::min(bytes.size(), rest.size());
            std::ranges::copy(rest.first(count), bytes.begin());
            return count;
        }
        Status append(std::span<const std::byte> bytes) override {
            Status status = disk_.attempt("append", path_);
            if (!status) bytes = bytes.first(bytes.size() / 2);
            node_->bytes.insert(node_->bytes.end(), bytes.begin(), bytes.end());
            node_->modified = ++disk_.writes_;
            return status;
        }
        Status truncate(std::uint64_t size) override {
            if (disk_.fails("truncate", path_)) return Error{failure};
            node_->bytes.resize(size);
            node_->synced_size = std::min(node_->synced_size, node_->bytes.size());
            return {};
        }
        Status sync() override {
            if (disk_.fails("sync", path_)) return Error{failure};
            node_->synced_size = node_->bytes.size();
            return {};
        }

    private:
        FakeDisk& disk_;
        std::string path_;
        std::shared_ptr<Node> node_;
    };

    static std::string folder_of(const std::string& path) {
        const std::size_t slash = path.rfind('/');
        return slash == std::string::npos ? "." : path.substr(0, slash);
    }
    [[nodiscard]] bool fails(std::string_view operation, const std::string& path) const {
        return fault_ && fault_(operation, path);
    }
    Status attempt(std::string_view operation, const std::string& path) const {
        return fails(operation, path) ? Error{failure} : Status{};
    }

    std::map<std::string, std::shared_ptr<Node>> files_;
    std::map<std::string, std::shared_ptr<Node>> synced_files_;
    Fault fault_;
    std::int64_t writes_ = 0;
    bool locked_ = false;
};

}  // namespace bitstep::test
