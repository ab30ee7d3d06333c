#include "bitstep/internal/wording.hpp"

namespace bitstep::internal {

std::string step_to(std::string_view name) {
    std::string step = "/";
    for (const char letter : name) {
        if (letter == '~' || letter == '/') {
            step += letter == '~' ? "~0" : "~1";
        } else {
            step += letter;
        }
    }
    return step;
}

std::string step_to(std::size_t index) {
    return "/" + std::to_string(index);
}

std::string over_limit(std::size_t limit, std::string_view of_what) {
    return "more than the limit of " + std::to_string(limit) + " " + std::string{of_what};
}

Status check_version(std::string_view of_what, std::uint32_t version, std::uint32_t newest) {
    const std::string named = std::string{of_what} + " version " + std::to_string(version);
    if (version == 0) return Error{"damaged: there is no " + named};
    if (version <= newest) return {};
    return Error{"needs a newer Bitstep with " + named + ", but this program has version " +
                 std::to_string(newest)};
}

}  // namespace bitstep::internal
