#include "bots/local_server.hpp"

#include <utility>

namespace bitstep::cli {

Status LocalServer::start(const Games& games, net::ServerOptions options) {
    if (Status created = folder_.create("bitstep-demo"); !created) return created;
    options.data_folder = folder_.path();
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
