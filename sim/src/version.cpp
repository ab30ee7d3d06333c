#include "bitstep/version.hpp"

namespace bitstep {

std::string_view product_version() {
    return BITSTEP_VERSION;
}

}  // namespace bitstep
