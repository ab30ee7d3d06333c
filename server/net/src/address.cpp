#include "bitstep/net/address.hpp"

#include <asio/ip/address.hpp>

#include "bitstep/internal/plain_text.hpp"

namespace bitstep::net {

Result<Address> parse_address(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) return Error{"expected HOST:PORT, such as 127.0.0.1:7350"};

    const auto port = internal::parse_integer<std::uint16_t>(text.substr(colon + 1));
    if (!port) return Error{"expected a port from 0 to 65535 after the last colon"};
    Address address{.port = *port};

    const std::string_view host = text.substr(0, colon);
    if (host == "localhost") return address;
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    address.ip = bracketed ? host.substr(1, host.size() - 2) : host;
    std::error_code error;
    if (asio::ip::make_address(address.ip, error).is_v6() != bracketed || error) {
        return Error{"expected localhost, an IPv4 address or an [IPv6] address before the port"};
    }
    return address;
}

std::string to_string(const Address& address) {
    const bool is_v6 = address.ip.find(':') != std::string::npos;
    return (is_v6 ? "[" + address.ip + "]" : address.ip) + ":" + std::to_string(address.port);
}

bool is_loopback(const Address& address) {
    std::error_code error;
    return asio::ip::make_address(address.ip, error).is_loopback() && !error;
}

}  // namespace bitstep::net
