#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/internal/json_tree.hpp"
#include "bitstep/levels.hpp"

namespace bitstep::levels {

/// Ends an import. Nearly every line of a reader can meet bad input, so within this library it is
/// thrown, and `import_level` turns it into its result.
struct Refusal {
    Error error;
};

[[noreturn]] void refuse(std::string message);

/// A value in a level file that knows its place. Each read refuses a value of the wrong kind.
class Node {
public:
    /// `file` starts the places in a file other than the main one.
    static Result<Node> parse(std::string_view text, const std::string& file = "");
    static Result<Node> load(const Options& options, const std::string& path);

    /// Nothing for a key that is absent or null.
    [[nodiscard]] std::optional<Node> find(std::string_view key) const;
    [[nodiscard]] Node operator[](std::string_view key) const;
    [[nodiscard]] std::vector<Node> items() const;
    /// The items of an array that may be absent.
    [[nodiscard]] std::vector<Node> items_of(std::string_view key) const;

    [[nodiscard]] bool is_text() const;
    [[nodiscard]] std::string text() const;
    [[nodiscard]] bool flag() const;
    /// Within the range of pixels.
    [[nodiscard]] double number() const;
    [[nodiscard]] std::int64_t integer(std::int64_t min, std::int64_t max) const;
    /// An array of exactly `count` unsigned 32-bit numbers.
    [[nodiscard]] std::vector<std::uint32_t> cell_values(std::size_t count) const;

    [[nodiscard]] std::string text_or(std::string_view key, const std::string& otherwise) const;
    [[nodiscard]] double number_or(std::string_view key, double otherwise) const;

    [[noreturn]] void refuse(std::string message) const;

private:
    Node(json::Document document, const json::Tree& tree, std::string place);
    [[nodiscard]] Node item(std::size_t index) const;
    void expect(bool holds, std::string_view what) const;

    json::Document document_;
    const json::Tree* tree_;
    std::string place_;
};

}  // namespace bitstep::levels
