#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

#include "bitstep/result.hpp"

namespace bitstep::cli {

/// A private folder that is removed with its contents when this object ends.
class TemporaryFolder {
public:
    TemporaryFolder() = default;
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
    }

    /// Call it once.
    Status create(const std::string& prefix) {
        std::error_code error;
        std::string name = std::filesystem::temp_directory_path(error) / (prefix + "-XXXXXX");
        if (!error && mkdtemp(name.data()) == nullptr) error = {errno, std::generic_category()};
        if (error) return Error{"cannot make a temporary folder: " + error.message()};
        path_ = name;
        return {};
    }

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
};

}  // namespace bitstep::cli
