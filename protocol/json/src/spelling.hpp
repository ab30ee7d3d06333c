// Detects misspelt names.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace bitstep::json {

/// The name without white space, and with its Latin, Greek, Cyrillic and Armenian letters in lower
/// case. Text that is not UTF-8 stays as it is.
[[nodiscard]] std::string folded_name(std::string_view name);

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
