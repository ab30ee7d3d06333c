#include "wording.hpp"

#include <nlohmann/json.hpp>

namespace bitstep::json {
namespace {

std::string describe(const Tree& tree) {
    if (tree.is_object()) return "an object";
    if (tree.is_array()) return "a list of " + std::to_string(tree.size());
    if (tree.is_string()) return in_quotes(shortened(tree.get_ref<const std::string&>()));
    return dump(tree);
}

}  // namespace

std::string shortened(std::string_view text) {
    std::size_t length = 100;
    if (text.size() <= length) return std::string{text};
    while (length > 0 && !starts_character(text[length])) --length;
    return std::string{text.substr(0, length)} + "...";
}

std::string in_quotes(std::string_view text) {
    return dump(Tree(text));
}

std::string one_of(std::span<const std::string_view> names) {
    std::string list;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (i > 0) list += i + 1 == names.size() ? " or " : ", ";
        list += in_quotes(names[i]);
    }
    return list;
}

Error expected(std::string_view wanted, const Tree& found) {
    return {"expected " + std::string{wanted} + ", found " + describe(found)};
}

}  // namespace bitstep::json
