// Typed values out of a tree.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/internal/json_tree.hpp"
#include "bitstep/internal/json_types.hpp"

namespace bitstep::json {

struct ReadOptions {
    /// Types variables, join data and action arguments. Without it their types are inferred.
    const Game* game = nullptr;
    /// The games among which a `Scene` names its own.
    const Games* games = nullptr;
    /// Skips unknown keys and event types, as a client does with a server's output.
    bool lenient = false;
    /// Bounds an integer, or the raw value of a fixed number or of each coordinate.
    internal::Range range{};
    /// The variables that `Values` may hold. Without them, any with inferred types.
    const std::vector<Declaration>* declared = nullptr;
};

/// Reads `out`, which starts at its default. The types that it takes are listed at the end of
/// src/read.cpp: scalars, `Text`, `std::string`, `Hash`, the structs of scenes, frames, reports and
/// queries, and lists of them.
template <class T>
Status read(const Tree& tree, T& out, const ReadOptions& options = {});

/// Parses `text` and reads all of it.
template <class T>
Result<T> read_text(std::string_view text, const ReadOptions& options = {}) {
    const Result<Document> document = parse(text);
    if (!document) return document.error();
    T out{};
    if (const Status status = read(**document, out, options); !status) return status.error();
    return out;
}

/// Reads an object key by key. It keeps the first error, so the caller checks once, at the end:
///
///     ObjectReader params{tree};
///     params.required("world", name);
///     params.optional("ticks", ticks, {1, 1000});
///     if (const Status status = params.finish(); !status) return status.error();
///
/// Keys must outlive the reader.
class ObjectReader {
public:
    explicit ObjectReader(const Tree& object, const ReadOptions& options = {});

    /// For the keys that are read from now on.
    void set_game(const Game& game) { options_.game = &game; }

    template <class T>
    void required(std::string_view key, T& out, internal::Range range = {}) {
        if (const Tree* value = take_required(key)) note(key, read(*value, out, bounded(range)));
    }

    /// Leaves `out` as it is if the key is absent or null.
    template <class T>
    void optional(std::string_view key, T& out, internal::Range range = {}) {
        if (const Tree* value = take_unless_null(key)) note(key, read(*value, out, bounded(range)));
    }
    template <class T>
    void optional(std::string_view key, std::optional<T>& out, internal::Range range = {}) {
        if (const Tree* value = take_unless_null(key)) {
            note(key, read(*value, out.emplace(), bounded(range)));
        }
    }

    /// Reads a struct whose fields stand directly in this object: a `QueryFilter`, `Ray`,
    /// `PlacedShape` or `FullReport`.
    template <class T>
    void flattened(T& out);

    /// Makes `key` a known one and returns its value, or null if it is absent or after an error.
    const Tree* take(std::string_view key);
    /// The same, but an absent key is an error.
    const Tree* take_required(std::string_view key);
    /// Keeps an error in the value of `key`, unless there was an earlier one.
    void note(std::string_view key, const Status& status);

    [[nodiscard]] const Tree& tree() const { return *object_; }
    [[nodiscard]] const ReadOptions& options() const { return options_; }
    /// The first error so far.
    [[nodiscard]] Status status() const;
    /// The first error, where a key that nothing has asked for counts as one.
    [[nodiscard]] Status finish() const;

private:
    const Tree* take_unless_null(std::string_view key);
    [[nodiscard]] ReadOptions bounded(internal::Range range) const;

    const Tree* object_;
    ReadOptions options_;
    std::vector<std::string_view> known_;
    std::optional<Error> missing_;
    std::optional<Error> error_;
};

}  // namespace bitstep::json
