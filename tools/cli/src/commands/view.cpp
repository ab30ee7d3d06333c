#include <filesystem>

#include "bitstep/net/process.hpp"
#include "bitstep/viewer.hpp"
#include "files/open_world.hpp"
#include "program.hpp"

namespace bitstep::cli {
namespace {

struct ViewOptions {
    std::string file;
    std::uint16_t port = 0;
};

Exit view(const ViewOptions& options, const Context& context) {
    if (const Status built = viewer::check_built(); !built)
        return context.fail(built.error().text());
    // A file that cannot be shown is refused here, and not later in the browser.
    const FileResult<OpenedFile> file = open_recording(options.file);
    if (!file) return fail(context, options.file, file.error());
    if (const FileResult<World> world = open_recorded_world(*file, context.finder()); !world) {
        return fail(context, options.file, world.error());
    }
    std::error_code error;
    const std::filesystem::path path = std::filesystem::canonical(options.file, error);
    if (error) return context.fail(options.file, Error{error.message()});

    net::prepare_process();
    const Result<net::Server> server =
        net::Server::start({.listen = std::nullopt,
                            .http = net::Address{.port = options.port},
                            .data_folder = path.parent_path(),
                            .log_level = host::LogLevel::warning,
                            .files = viewer::files(),
                            .settings = {.viewed_file = path.filename()}},
                           context.server_games());
    if (!server) return context.fail(server.error().text());
    context.out << "http://" << net::to_string({.port = server->http_port()}) << "/\n"
                << std::flush;
    net::wait_for_stop_signal();
    return Exit::fine;
}

}  // namespace

void add_view(Program& program) {
    Subcommand& command = program.add(
        "view", "Print an address at which a browser shows a replay or a snapshot, until Ctrl-C",
        "view match.replay");
    ViewOptions& options = command.runs(view);
    command.subject = [&options] { return options.file; };
    command.option("FILE", options.file, "A replay or a snapshot").required();
    command.option("--port", options.port, "The port on loopback; 0 picks a free one");
}

}  // namespace bitstep::cli
