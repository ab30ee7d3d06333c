#include "build_id.hpp"

#include <fmt/format.h>
#include <link.h>

#include <fstream>
#include <vector>

#include "bitstep/internal/bytes.hpp"

namespace bitstep::net {
namespace {

std::vector<std::string> loaded_files() {
    std::vector<std::string> paths{"/proc/self/exe"};
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
            // The program itself has no name here, and the kernel's vDSO has no file.
            if (std::string_view{object->dlpi_name}.find('/') != std::string_view::npos) {
                static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
            }
            return 0;
        },
        &paths);
    return paths;
}

std::string digest_loaded_files() {
    std::uint64_t digest = 0;
    std::vector<char> block(std::size_t{256} * 1024);
    for (const std::string& path : loaded_files()) {
        std::ifstream file{path, std::ios::binary};
        while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
            const auto count = static_cast<std::size_t>(file.gcount());
            digest = internal::checksum(std::as_bytes(std::span{block}.first(count)), digest);
        }
        if (!file.eof()) return {};
    }
    return fmt::format("{:016x}", digest);
}

}  // namespace

std::string build_id() {
    static const std::string id = digest_loaded_files();
    return id;
}

}  // namespace bitstep::net
