#include "bots/local_server.hpp"

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace bitstep::cli {

LocalServer::~LocalServer() {
    server_.reset();
    std::error_code ignored;
    if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
}

Status LocalServer::start(const Games& games, net::ServerOptions options) {
    std::error_code error;
    std::string name = std::filesystem::temp_directory_path(error) / "bitstep-demo-XXXXXX";
    if (!error && mkdtemp(name.data()) == nullptr) error = {errno, std::generic_category()};
    if (error) return Error{"cannot make a temporary folder: " + error.message()};
    folder_ = name;

    options.data_folder = name;
    options.log_level = host::LogLevel::error;
    Result<net::Server> server = net::Server::start(std::move(options), games);
    if (!server) return server.error();
    server_.emplace(*std::move(server));
    return {};
}

std::string LocalServer::address() const {
    return net::to_string({.port = server_->port()});
}

}  // namespace bitstep::cli
