#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bitstep/internal/json_tree.hpp"
#include "bitstep/levels.hpp"

namespace bitstep::levels {

/// Ends an import. Nearly every line of an importer can meet bad input, so this library throws
/// errors internally, and `import_level` returns them.
struct ImportError {
    Error error;
};

[[noreturn]] void fail(std::string message);

/// The text of a file that the level refers to.
Result<std::string> read_external(const Options& options, const std::string& path);

/// Nothing unless all of `text`, apart from white space at its ends, is a finite number.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// A value in a level file, with its place for error messages. Each accessor throws ImportError
/// if the value has another type.
class JsonValue {
public:
    /// In a tree that was converted from XML, this member of each object holds the element's place.
    /// No XML attribute can have this name.
    static constexpr const char* xml_place_key = "@";

    /// `file` prefixes the places in errors. It is empty for the main file.
    static Result<JsonValue> parse(std::string_view text, const std::string& file);
    /// XML attributes have no types, so this tree's strings can also be read as numbers and flags.
    static JsonValue from_xml(const json::Document& document);

    /// Nothing for a key that is absent or null.
    [[nodiscard]] std::optional<JsonValue> find(std::string_view key) const;
    [[nodiscard]] JsonValue operator[](std::string_view key) const;
    [[nodiscard]] std::vector<std::pair<std::string, JsonValue>> members() const;
    [[nodiscard]] std::vector<JsonValue> items() const;
    /// The items of a member array that may be absent.
    [[nodiscard]] std::vector<JsonValue> items_or_empty(std::string_view key) const;

    [[nodiscard]] bool is_object() const;
    [[nodiscard]] bool is_array() const;
    [[nodiscard]] bool is_text() const;
    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool flag() const;
    /// Within the range of pixel coordinates.
    [[nodiscard]] double number() const;
    [[nodiscard]] std::int64_t integer(std::int64_t min, std::int64_t max) const;
    /// An array of exactly `count` unsigned 32-bit numbers.
    [[nodiscard]] std::vector<std::uint32_t> cell_values(std::size_t count) const;
    /// A string, number or boolean as a user would type it. Nothing for any other value.
    [[nodiscard]] std::optional<std::string> scalar_text() const;

    [[nodiscard]] std::string text_or(std::string_view key, const std::string& otherwise) const;
    [[nodiscard]] double number_or(std::string_view key, double otherwise) const;
    /// False for a member that is absent.
    [[nodiscard]] bool is_set(std::string_view key) const;

    [[noreturn]] void fail(std::string message) const;

private:
    JsonValue(json::Document document, const json::Tree& tree, std::string place, bool is_xml);
    [[nodiscard]] std::string place_of(std::string_view key) const;
    [[nodiscard]] JsonValue item(std::size_t index) const;
    [[nodiscard]] std::optional<double> as_number(const json::Tree& tree) const;
    void expect(bool holds, std::string_view what) const;

    json::Document document_;
    const json::Tree* tree_;
    std::string place_;
    bool is_xml_;
};

}  // namespace bitstep::levels
