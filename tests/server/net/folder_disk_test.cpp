// The real data folder, under an `fsync` that records its calls and can fail.
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <mutex>
#include <set>

#include "bitstep/games.hpp"
#include "loopback.hpp"
#include "support/catch.hpp"

namespace bitstep::test {
namespace {

/// While one exists, it sees every `fsync` of this program.
class SyncSpy {
public:
    /// Gives the `errno` that the sync of a path fails with, or 0.
    using Fault = std::function<int(const std::filesystem::path&)>;

    explicit SyncSpy(Fault fault) : fault_(std::move(fault)) {
        const std::lock_guard lock{mutex};
        active = this;
    }
    SyncSpy(const SyncSpy&) = delete;
    SyncSpy& operator=(const SyncSpy&) = delete;
    ~SyncSpy() {
        const std::lock_guard lock{mutex};
        active = nullptr;
    }

    static int error_for(int descriptor) {
        const std::lock_guard lock{mutex};
        if (active == nullptr) return 0;
        const auto path =
            std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor));
        active->paths_.insert(path);
        return active->fault_(path);
    }

    [[nodiscard]] bool saw(const std::filesystem::path& path) const {
        const std::lock_guard lock{mutex};
        return paths_.contains(std::filesystem::canonical(path));
    }

private:
    static inline std::mutex mutex;
    static inline SyncSpy* active = nullptr;
    Fault fault_;
    std::set<std::filesystem::path> paths_;
};

std::string create_and_save(const Served& served) {
    Socket client{served.server.port()};
    const std::string created = client.ask(create_world());
    return is_result(created) ? client.ask(rpc("world_save", R"("world":"w","name":"s")"))
                              : created;
}

}  // namespace

TEST_CASE("a file system that cannot sync folders is usable") {
    const SyncSpy spy{[](const auto& path) { return is_directory(path) ? EINVAL : 0; }};
    const Served served;
    CHECK(is_result(create_and_save(served)));
    CHECK(spy.saw(served.data.path()));
}

TEST_CASE("a file that cannot be synced is not reported as saved") {
    const Served served;
    const SyncSpy spy{[](const auto& path) { return is_directory(path) ? 0 : EINVAL; }};
    CHECK(has(create_and_save(served), "Invalid argument"));
}

TEST_CASE("an interrupted sync is repeated") {
    const SyncSpy spy{[calls = 0](const auto&) mutable { return ++calls % 2 == 1 ? EINTR : 0; }};
    const Served served;
    CHECK(is_result(create_and_save(served)));
}

TEST_CASE("the parents of a new data folder are synced") {
    const TempFolder top;
    const std::filesystem::path& root = top.path();
    const SyncSpy spy{[](const auto&) { return 0; }};
    net::ServerOptions options = options_in(top);
    options.data_folder = root / "a/b/data/";
    REQUIRE(net::Server::start(options, stock_games()));
    for (const char* folder : {".", "a", "a/b", "a/b/data"}) {
        CAPTURE(folder);
        CHECK(spy.saw(root / folder));
    }
}

}  // namespace bitstep::test

// Takes the place of the C library's.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int descriptor) {
    const int error = bitstep::test::SyncSpy::error_for(descriptor);
    if (error == 0) return static_cast<int>(syscall(SYS_fsync, descriptor));
    errno = error;
    return -1;
}
