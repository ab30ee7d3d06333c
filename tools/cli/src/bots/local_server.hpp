#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "bitstep/net/server.hpp"

namespace bitstep::cli {

/// A server on a free loopback port. It logs only errors, and has a temporary data folder.
class LocalServer {
public:
    LocalServer() = default;
    LocalServer(const LocalServer&) = delete;
    LocalServer& operator=(const LocalServer&) = delete;
    ~LocalServer();

    /// The data folder and the log level of `options` are replaced.
    Status start(const Games& games, net::ServerOptions options = {});

    [[nodiscard]] const net::Server& server() const { return *server_; }
    [[nodiscard]] std::string address() const;
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

private:
    std::filesystem::path folder_;
    std::optional<net::Server> server_;
};

}  // namespace bitstep::cli
