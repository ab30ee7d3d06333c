// Parsed JSON. Only code that walks a tree by hand needs the heavy <nlohmann/json.hpp>.
#pragma once

#include <cstddef>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/result.hpp"

namespace bitstep::json {

using Tree = nlohmann::json;
/// Owns a tree, and can be held and handed between threads where `Tree` is incomplete.
using Document = std::shared_ptr<const Tree>;

inline constexpr std::size_t nesting_max = 64;
/// Of one list or object. Numbers, which take little memory, may go on beyond it.
inline constexpr std::size_t items_max = std::size_t{1} << 22;

/// Takes a byte order mark and comments. Refuses duplicate keys, and what is past either limit.
/// Syntax errors count lines from `first_line`.
Result<Document> parse(std::string_view text, std::size_t first_line = 1);

/// The value of that key, or null if there is none or `object` is no object.
[[nodiscard]] const Tree* member(const Tree& object, std::string_view key);

/// The items of an array, or nothing if it is no array.
[[nodiscard]] std::optional<std::vector<const Tree*>> items(const Tree& array);

/// The tree as one line of JSON.
[[nodiscard]] std::string dump(const Tree& tree);

/// The step of a JSON pointer that leads to `key`, such as `/radius`.
[[nodiscard]] std::string pointer_to(std::string_view key);

}  // namespace bitstep::json
