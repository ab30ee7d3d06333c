// Detects misspelt names.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/result.hpp"

namespace bitstep::json {

/// The name without white space, and with its Latin, Greek, Cyrillic and Armenian letters in lower
/// case. Text that is not UTF-8 stays as it is.
[[nodiscard]] std::string folded_name(std::string_view name);

/// Finds the first name that differs from an earlier name only in letter case or white space. All
/// names must outlive it.
class Spellings {
public:
    /// `sort` is what an error calls the names.
    explicit Spellings(std::string_view sort) : sort_(sort) {}

    /// Adds a name that is right even if it clashes.
    void allow(std::string_view name) { insert(name); }
    /// `place` gives the name's place, and is called only for a clash.
    void add(std::string_view name, const auto& place) {
        if (!status_) return;
        if (const auto earlier = insert(name)) status_ = clash(name, *earlier).within(place());
    }

    [[nodiscard]] const Status& status() const { return status_; }

private:
    /// Returns the earlier name that a new name clashes with.
    std::optional<std::string_view> insert(std::string_view name);
    [[nodiscard]] Error clash(std::string_view name, std::string_view earlier) const;

    std::string_view sort_;
    std::set<std::string_view> seen_;
    std::map<std::string, std::string_view> by_folded_;
    Status status_;
};

/// Finds the known name that another likely means. It skips long names, and compares only the first
/// of very many, which bounds the work on hostile input. All names must outlive it.
class TypoFinder {
public:
    void add(std::string_view known);
    /// Nothing if the name is known, or if no known name is close to it.
    std::optional<std::string_view> meant_by(std::string_view name);

private:
    struct Candidate {
        std::string_view name;
        std::u32string form;
    };

    std::set<std::string_view> known_;
    std::vector<Candidate> candidates_;
    std::map<std::string_view, std::optional<std::string_view>> answers_;
};

}  // namespace bitstep::json
