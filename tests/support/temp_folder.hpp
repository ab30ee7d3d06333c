#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>

#include "bitstep/result.hpp"

namespace bitstep::test {

/// The whole of a file, or empty if it cannot be read.
inline std::string contents_of(const std::filesystem::path& file) {
    std::ostringstream contents;
    contents << std::ifstream{file, std::ios::binary}.rdbuf();
    return contents.str();
}

/// A new empty folder, which goes with all that it holds when this object does.
class TempFolder {
public:
    TempFolder() {
        std::string name = std::filesystem::temp_directory_path() / "bitstep-test-XXXXXX";
        BITSTEP_ASSERT(mkdtemp(name.data()) != nullptr);
        path_ = name;
    }
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// The path of `name` in the folder.
    [[nodiscard]] std::string operator/(std::string_view name) const { return path_ / name; }

    /// Writes a file in the folder, and returns its path.
    std::string write(std::string_view name, std::string_view contents) const {
        std::string file = *this / name;
        std::ofstream{file, std::ios::binary} << contents;
        return file;
    }

private:
    std::filesystem::path path_;
};

}  // namespace bitstep::test
