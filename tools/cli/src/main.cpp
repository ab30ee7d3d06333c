#include "bitstep/main.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <system_error>

#include "program.hpp"

namespace bitstep {
namespace {

// Standard output that remembers why a write failed, which a stream does not.
class StandardOutput final : public std::streambuf {
public:
    [[nodiscard]] const std::error_code& failure() const { return failure_; }

private:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override {
        const auto size = static_cast<std::size_t>(count);
        return succeeded(std::fwrite(bytes, 1, size, stdout) == size) ? count : 0;
    }
    int overflow(int byte) override { return succeeded(std::putchar(byte) != EOF) ? byte : EOF; }
    int sync() override { return succeeded(std::fflush(stdout) == 0) ? 0 : -1; }

    bool succeeded(bool ok) {
        if (!ok && !failure_) failure_.assign(errno, std::generic_category());
        return ok;
    }

    std::error_code failure_;
};

// Otherwise the next file to be opened would take a closed stream's number, and get its output.
void reserve_standard_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) == -1) open("/dev/null", O_RDONLY);
    }
}

}  // namespace

int main(int argc, const char* const* argv, const Games& games) {
    reserve_standard_streams();
    // A closed pipe or a file size limit should fail a write, not kill a run that is recording.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);

    StandardOutput output;
    std::ostream out{&output};
    const cli::Context context{games, out, std::cerr};
    cli::Exit exit = cli::run_program({argv, argv + argc}, context);
    out.flush();
    if (output.failure()) {
        exit = context.fail("cannot write to standard output: " + output.failure().message());
    }
    return static_cast<int>(exit);
}

}  // namespace bitstep
