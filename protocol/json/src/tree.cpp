#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <utility>

#include "bitstep/internal/json_tree.hpp"
#include "bitstep/internal/plain_text.hpp"
#include "bitstep/internal/utf8.hpp"
#include "bitstep/internal/wording.hpp"
#include "wording.hpp"

namespace bitstep::json {
namespace {

// Such as "line 3, column 7", where columns count characters.
std::string line_and_column(std::string_view text, std::size_t offset, std::size_t first_line) {
    const std::string_view before = text.substr(0, offset);
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto lines = static_cast<std::size_t>(std::ranges::count(before, '\n'));
    return "line " + std::to_string(first_line + lines) + ", column " +
           std::to_string(1 + std::ranges::count_if(line, starts_character));
}

// The parser's message without its own prefix and its copy of the input, which can be huge.
std::string syntax_problem(std::string_view message, const std::string& token) {
    const std::size_t start = message.find(" - ");
    if (start == std::string_view::npos) return "the number " + shortened(token) + " is too large";
    std::string problem{message.substr(start + 3)};
    const std::string echo = "; last read: '" + token + "'";
    if (const std::size_t at = problem.find(echo); at != std::string::npos) {
        problem.erase(at, echo.size());
    }
    if (problem.starts_with("invalid literal")) {
        problem = message.substr(0, start).ends_with("object key")
                      ? "expected a key in double quotes"
                      : "expected a number, true, false, null or text in double quotes";
    }
    return "not JSON: " + problem;
}

std::string not_utf8(std::string_view found) {
    return "not JSON: expected UTF-8 text, found " + std::string{found} +
           "; save the file as UTF-8";
}

bool closes_after_comma(std::string_view text, std::size_t offset) {
    if (offset >= text.size() || (text[offset] != '}' && text[offset] != ']')) return false;
    const std::size_t last = text.substr(0, offset).find_last_not_of(" \t\r\n");
    return last != std::string_view::npos && text[last] == ',';
}

// The parser stops on a stray byte, or up to three bytes into a character that is ill-formed.
bool stops_on_bad_utf8(std::string_view text, std::size_t offset, std::string_view message) {
    if (message.find("ill-formed UTF-8") < message.find("last read")) return true;
    if (offset >= text.size() || static_cast<unsigned char>(text[offset]) < 0x80) return false;
    const std::string_view rest = text.substr(offset, 4);
    const auto next = std::find_if(rest.begin() + 1, rest.end(), starts_character);
    return !internal::to_glyphs({rest.begin(), next});
}

void empty_from_the_leaves(Tree& tree) {
    if (auto* list = tree.get_ptr<Tree::array_t*>()) {
        for (Tree& item : *list) empty_from_the_leaves(item);
        list->clear();
    } else if (auto* object = tree.get_ptr<Tree::object_t*>()) {
        for (auto& [key, value] : *object) empty_from_the_leaves(value);
        object->clear();
    }
}

// nlohmann allocates to destroy a tree that is not empty, which ends the process if the tree is
// being destroyed because memory has run out.
struct OwnedTree {
    OwnedTree() = default;
    OwnedTree(const OwnedTree&) = delete;
    OwnedTree& operator=(const OwnedTree&) = delete;
    ~OwnedTree() { empty_from_the_leaves(root); }

    Tree root;
};

// Builds the tree from the parser's events. nlohmann's own builder would let a duplicate key
// through, and tells what went wrong only by throwing.
class TreeBuilder {
public:
    TreeBuilder(Tree& root, std::string_view text, std::size_t first_line)
        : next_(&root), text_(text), first_line_(first_line) {}

    [[nodiscard]] const Error& error() const { return error_; }

    bool null() { return has_slot() && put(nullptr); }
    bool boolean(bool value) { return has_slot() && put(value); }
    bool number_integer(std::int64_t value) { return put(value); }
    bool number_unsigned(std::uint64_t value) { return put(value); }
    bool number_float(double value, const std::string& /*digits*/) { return put(value); }
    bool string(std::string& value) { return has_slot() && put(value); }
    bool binary(Tree::binary_t& /*bytes*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(Tree::value_t::object); }
    bool start_array(std::size_t /*size*/) { return open(Tree::value_t::array); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool key(std::string& name) {
        if (!has_room()) return false;
        Level& level = open_.back();
        const auto [entry, is_new] = level.tree->get_ref<Tree::object_t&>().try_emplace(name);
        level.key = entry->first;
        next_ = &entry->second;
        return is_new || refuse("this key appears twice");
    }

    bool parse_error(std::size_t read, const std::string& token, const Tree::exception& cause) {
        error_.place = line_and_column(text_, read - 1, first_line_);
        if (stops_on_bad_utf8(text_, read - 1, cause.what())) {
            error_.message = not_utf8("a byte of another encoding");
        } else if (closes_after_comma(text_, read - 1)) {
            error_.message = "not JSON: remove the comma after the last item";
        } else {
            error_.message = syntax_problem(cause.what(), token);
        }
        return false;
    }

private:
    struct Level {
        Tree* tree;
        std::string_view key;
    };

    [[nodiscard]] bool is_in_list() const {
        return !open_.empty() && open_.back().tree->is_array();
    }

    Tree& slot() { return is_in_list() ? open_.back().tree->emplace_back() : *next_; }

    bool has_slot() { return !is_in_list() || has_room(); }

    bool has_room() {
        if (open_.back().tree->size() < items_max) return true;
        open_.pop_back();
        return refuse(internal::over_limit(items_max, "items"));
    }

    bool put(Tree value) {
        slot() = std::move(value);
        return true;
    }

    bool open(Tree::value_t kind) {
        if (!has_slot()) return false;
        Tree& tree = slot();
        if (open_.size() == nesting_max) {
            return refuse("the nesting is deeper than the limit of " + std::to_string(nesting_max));
        }
        tree = Tree(kind);
        open_.push_back({&tree, {}});
        return true;
    }

    bool close() {
        open_.pop_back();
        return true;
    }

    bool refuse(std::string message) {
        error_.message = std::move(message);
        for (const Level& level : open_) {
            error_.place += level.tree->is_object() ? pointer_to(level.key)
                                                    : internal::step_to(level.tree->size() - 1);
        }
        return false;
    }

    Tree* next_;
    std::vector<Level> open_;
    std::string_view text_;
    std::size_t first_line_;
    Error error_;
};

}  // namespace

Result<Document> parse(std::string_view text, std::size_t first_line) {
    if (internal::trimmed(text).empty()) {
        return Error{"not JSON: it is empty", line_and_column(text, 0, first_line)};
    }
    // The parser would take a zero byte for the end, and ignore the rest.
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        return Error{not_utf8("a zero byte"), line_and_column(text, zero, first_line)};
    }
    const auto owner = std::make_shared<OwnedTree>();
    TreeBuilder builder{owner->root, text, first_line};
    if (!Tree::sax_parse(text.data(), text.data() + text.size(), &builder,
                         Tree::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true)) {
        return builder.error();
    }
    return Document{owner, &owner->root};
}

const Tree* member(const Tree& object, std::string_view key) {
    const auto* members = object.get_ptr<const Tree::object_t*>();
    if (members == nullptr) return nullptr;
    const auto found = members->find(key);
    return found == members->end() ? nullptr : &found->second;
}

std::optional<std::vector<const Tree*>> items(const Tree& array) {
    if (!array.is_array()) return std::nullopt;
    std::vector<const Tree*> all;
    all.reserve(array.size());
    for (const Tree& item : array) all.push_back(&item);
    return all;
}

std::string dump(const Tree& tree) {
    return tree.dump(-1, ' ', /*ensure_ascii=*/false, Tree::error_handler_t::replace);
}

std::string pointer_to(std::string_view key) {
    return internal::step_to(shortened(key));
}

}  // namespace bitstep::json
