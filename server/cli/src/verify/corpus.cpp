#include "verify/corpus.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "bitstep/internal/plain_text.hpp"
#include "files/open_world.hpp"
#include "files/paths.hpp"

namespace bitstep::cli {
namespace {

namespace fs = std::filesystem;

bool starts_like_recording(const fs::path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) return false;
    const auto opened = open_file(file);
    return opened && opened->kind != OpenedFile::Kind::other;
}

/// A name counts as well as the content, so that a damaged file is not passed over.
bool is_recording(const fs::path& file) {
    const fs::path extension = file.extension();
    if (extension == ".replay" || extension == ".snap" || extension == ".snapshot") return true;
    // A save that is under way, or was interrupted, is no part of a corpus.
    return extension != ".tmp" && starts_like_recording(file);
}

class CorpusSearch {
public:
    void add(const fs::path& path, bool is_named) {
        std::error_code error;
        const bool is_folder = fs::is_directory(path, error);
        if (!is_folder && !is_named && !is_recording(path)) return;
        // Links may lead to one place twice, or in a circle.
        const fs::path real = fs::canonical(path, error);
        if (!seen_.insert(error ? path : real).second) return;
        if (is_folder) {
            add_folder(path);
            return;
        }
        const std::uint64_t bytes = fs::file_size(path, error);
        files_.push_back({.path = path, .bytes = error ? 0 : bytes});
    }

    std::vector<FileCheck> take() { return std::move(files_); }

private:
    void add_folder(const fs::path& folder) {
        std::vector<fs::path> entries;
        std::error_code error;
        for (fs::directory_iterator entry{folder, error}, end; entry != end;
             entry.increment(error)) {
            entries.push_back(entry->path());
        }
        if (error) {
            files_.push_back({.path = folder,
                              .found = {.error = io_error({"cannot read: " + error.message()})}});
        }
        std::ranges::sort(entries);
        for (const fs::path& entry : entries) add(entry, false);
    }

    std::set<fs::path> seen_;
    std::vector<FileCheck> files_;
};

}  // namespace

std::vector<FileCheck> find_corpus(const std::vector<std::string>& paths) {
    // A shell sorts a pattern's matches by its locale, and shards must not depend on that.
    CorpusSearch search;
    for (const fs::path& path : std::set<fs::path>{paths.begin(), paths.end()})
        search.add(path, true);
    return search.take();
}

bool would_overwrite_recording(const std::string& path, const std::vector<FileCheck>& corpus) {
    return starts_like_recording(path) ||
           std::ranges::any_of(
               corpus, [&path](const FileCheck& file) { return would_overwrite(path, file.path); });
}

Result<Shard> parse_shard(const std::string& text) {
    const std::string_view view = text;
    const std::size_t slash = view.find('/');
    const auto number = internal::parse_whole<std::uint32_t>(view.substr(0, slash));
    const auto count = internal::parse_whole<std::uint32_t>(view.substr(slash + 1));
    if (slash == std::string_view::npos || !number || !count || *number == 0 || *number > *count) {
        return Error{"expected K/N with K from 1 to N, such as 2/4"};
    }
    return Shard{.number = *number, .count = *count};
}

std::vector<FileCheck> take_shard(std::vector<FileCheck> corpus, Shard shard) {
    std::vector<FileCheck> part;
    for (std::size_t index = shard.number - 1; index < corpus.size(); index += shard.count) {
        part.push_back(std::move(corpus[index]));
    }
    return part;
}

}  // namespace bitstep::cli
