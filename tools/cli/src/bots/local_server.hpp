#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "bitstep/net/server.hpp"
#include "files/temporary_folder.hpp"

namespace bitstep::cli {

/// A server on a free loopback port. It logs only errors, and has a temporary data folder.
class LocalServer {
public:
    /// The data folder and the log level of `options` are replaced.
    Status start(const Games& games, net::ServerOptions options = {});

    [[nodiscard]] const net::Server& server() const { return *server_; }
    [[nodiscard]] std::string address() const;
    [[nodiscard]] std::filesystem::path folder() const { return folder_.path(); }

private:
    TemporaryFolder folder_;
    std::optional<net::Server> server_;
};

}  // namespace bitstep::cli
