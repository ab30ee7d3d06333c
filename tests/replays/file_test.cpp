#include "bitstep/replays/file.hpp"

#include <filesystem>

#include "helpers.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace bitstep::test {
namespace {

std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span{text});
}

std::ptrdiff_t files_in(const TempFolder& folder) {
    return std::distance(std::filesystem::directory_iterator{folder.path()}, {});
}

}  // namespace

TEST_CASE("a file is cut, appended to and read at any offset") {
    const TempFolder folder;
    const std::string path = folder.write("a", "whole torn");
    REQUIRE(File::append(path, 6)->write(bytes_of("new")).ok());
    CHECK(contents_of(path) == "whole new");

    const File file = *File::open(path);
    Bytes bytes(8);
    CHECK(*file.size() == 9);
    CHECK(*file.read(6, bytes) == 3);
    CHECK(bytes[0] == std::byte{'n'});
    CHECK(*file.read(99, bytes) == 0);
}

TEST_CASE("a file that is too large for a snapshot is refused unread") {
    const TempFolder folder;
    const std::string path = folder.write("huge", "\211BSSNAP\n");
    std::filesystem::resize_file(path, std::uint64_t{1} << 32);
    CHECK(mentions(verify(*File::open(path), {}).error->message, "the limit is 4 GiB"));
}

TEST_CASE("file errors give their cause, and create_new never overwrites") {
    const TempFolder folder;
    CHECK(mentions(File::open(folder / "gone").error().message, "No such file"));
    CHECK(mentions(save_file(folder / "gone/a", {}).error().message, "No such file"));
    CHECK_FALSE(File::create_new(folder.write("a", "kept")).ok());
    CHECK(contents_of(folder / "a") == "kept");
}

TEST_CASE("a replacement shows nothing until it is committed, and leaves nothing if it is not") {
    const TempFolder folder;
    const std::string path = folder.write("a.snap", "old");
    {
        FileReplacement dropped = *FileReplacement::begin(path);
        FileReplacement kept = *FileReplacement::begin(path);
        REQUIRE(dropped.write(bytes_of("dropped")).ok());
        REQUIRE(kept.write(bytes_of("new")).ok());
        CHECK(contents_of(path) == "old");
        REQUIRE(kept.commit().ok());
    }
    CHECK(contents_of(path) == "new");
    CHECK(files_in(folder) == 1);
}

TEST_CASE("saving through a link keeps the link") {
    const TempFolder folder;
    std::filesystem::create_symlink(folder.write("target", "old"), folder / "link");
    REQUIRE(save_file(folder / "link", bytes_of("new")).ok());
    CHECK(std::filesystem::is_symlink(folder / "link"));
    CHECK(contents_of(folder / "target") == "new");
}

TEST_CASE("a file behind links is replaced whole or not at all, and keeps its mode") {
    namespace fs = std::filesystem;
    const TempFolder folder;
    fs::create_symlink("target", folder / "near");
    fs::create_symlink("near", folder / "far");
    REQUIRE(save_file(folder / "far", bytes_of("old")).ok());
    const auto mode = static_cast<fs::perms>(GENERATE(0600, 0666));
    fs::permissions(folder / "target", mode);

    REQUIRE(FileReplacement::begin(folder / "far")->write(bytes_of("dropped")).ok());
    CHECK(contents_of(folder / "target") == "old");
    REQUIRE(save_file(folder / "far", bytes_of("new")).ok());
    CHECK(contents_of(folder / "target") == "new");
    CHECK(fs::status(folder / "target").permissions() == mode);
    CHECK(files_in(folder) == 3);
}

}  // namespace bitstep::test
