#pragma once

#include <string>
#include <string_view>

namespace bitstep::cli {

/// One line as the content of an XML element or of a quoted attribute. Control characters are
/// spelled out, and whatever else XML has no way to carry is replaced.
[[nodiscard]] std::string xml_text(std::string_view line);

}  // namespace bitstep::cli
