#include "spelling.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "bitstep/internal/utf8.hpp"
#include "wording.hpp"

namespace bitstep::json {
namespace {

constexpr std::size_t typo_bytes_max = 64;
constexpr std::size_t typo_candidates_max = 256;
constexpr std::size_t typo_searches_max = 1024;

/// Every `stride`th code point from `first` to `last` is `shift` before its lower case.
struct CaseRange {
    char32_t first;
    char32_t last;
    std::int32_t shift;
    char32_t stride = 1;
};

// `towlower` depends on the locale, and a server and a browser must accept the same scenes.
constexpr auto case_ranges = std::to_array<CaseRange>({
    {0x41, 0x5A, 32},     {0xC0, 0xD6, 32},       {0xD8, 0xDE, 32},       {0x100, 0x12E, 1, 2},
    {0x132, 0x136, 1, 2}, {0x139, 0x147, 1, 2},   {0x14A, 0x176, 1, 2},   {0x178, 0x178, -121},
    {0x179, 0x17D, 1, 2}, {0x1A0, 0x1A4, 1, 2},   {0x1AF, 0x1AF, 1},      {0x1CD, 0x1DB, 1, 2},
    {0x1F8, 0x21E, 1, 2}, {0x386, 0x386, 38},     {0x388, 0x38A, 37},     {0x38C, 0x38C, 64},
    {0x38E, 0x38F, 63},   {0x391, 0x3AB, 32},     {0x3C2, 0x3C2, 1},      {0x400, 0x40F, 80},
    {0x410, 0x42F, 32},   {0x460, 0x480, 1, 2},   {0x48A, 0x4BE, 1, 2},   {0x4D0, 0x52E, 1, 2},
    {0x531, 0x556, 48},   {0x1E00, 0x1E94, 1, 2}, {0x1EA0, 0x1EFE, 1, 2}, {0xFF21, 0xFF3A, 32},
});

char32_t lower_case(char32_t code) {
    for (const CaseRange& range : case_ranges) {
        if (code < range.first) break;
        if (code <= range.last && (code - range.first) % range.stride == 0) {
            return code + static_cast<char32_t>(range.shift);
        }
    }
    return code;
}

// Unicode's white space, and the zero-width spaces that come with pasted text.
bool is_white_space(char32_t code) {
    constexpr std::u32string_view others =
        U" \x85\xA0\x1680\x2028\x2029\x202F\x205F\x2060\x3000\xFEFF";
    return (code >= U'\t' && code <= U'\r') || (code >= 0x2000 && code <= 0x200B) ||
           std::ranges::binary_search(others, code);
}

// An edit adds, drops or changes a character, or swaps two neighbours.
bool is_within_edits(std::u32string_view a, std::u32string_view b, std::size_t edits) {
    if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > edits) return false;
    const auto common = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
    a.remove_prefix(common);
    b.remove_prefix(common);
    if (a.empty() || b.empty()) return true;
    if (edits == 0) return false;
    const auto after = [&](std::size_t of_a, std::size_t of_b) {
        return is_within_edits(a.substr(of_a), b.substr(of_b), edits - 1);
    };
    const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
    return after(1, 0) || after(0, 1) || after(1, 1) || (swapped && after(2, 2));
}

// "team" of "team2" or "team_b". Empty if the name ends in neither a number nor a lone letter.
std::u32string_view series_stem(std::u32string_view name) {
    const std::size_t digits = name.find_last_not_of(U"0123456789") + 1;
    if (digits < name.size()) return name.substr(0, digits);
    const bool lettered = name.size() > 2 && name.find_last_of(U"_-.") == name.size() - 2;
    return name.substr(0, lettered ? name.size() - 2 : 0);
}

bool is_likely_typo(std::u32string_view a, std::u32string_view b) {
    const std::size_t longest = std::max(a.size(), b.size());
    if (longest < 3 || !is_within_edits(a, b, longest < 7 ? 1 : 2)) return false;
    return series_stem(a).empty() || series_stem(a) != series_stem(b);
}

// Without combining accents and full-width forms, which look like other spellings.
std::u32string compared_form(std::string_view name) {
    std::u32string form = internal::to_glyphs(folded_name(name)).value_or(std::u32string{});
    std::erase_if(form, [](char32_t code) { return code >= 0x300 && code <= 0x36F; });
    for (char32_t& code : form) {
        if (code >= 0xFF01 && code <= 0xFF5E) code -= 0xFF01 - U'!';
    }
    return form;
}

}  // namespace

std::string folded_name(std::string_view name) {
    std::optional<std::u32string> glyphs = internal::to_glyphs(name);
    if (!glyphs) return std::string{name};
    std::erase_if(*glyphs, is_white_space);
    std::ranges::transform(*glyphs, glyphs->begin(), lower_case);
    return internal::to_utf8(*glyphs);
}

std::optional<std::string_view> Spellings::insert(std::string_view name) {
    if (!seen_.insert(name).second) return std::nullopt;
    const auto [first, is_new] = by_folded_.try_emplace(folded_name(name), name);
    return is_new ? std::nullopt : std::optional{first->second};
}

Error Spellings::clash(std::string_view name, std::string_view earlier) const {
    return {in_quotes(shortened(name)) + " differs from the " + std::string{sort_} + " " +
            in_quotes(shortened(earlier)) +
            " only in letter case or white space; use one spelling"};
}

void TypoFinder::add(std::string_view known) {
    const bool is_new = known_.insert(known).second;
    if (is_new && candidates_.size() < typo_candidates_max && known.size() <= typo_bytes_max) {
        candidates_.push_back({known, compared_form(known)});
    }
}

std::optional<std::string_view> TypoFinder::meant_by(std::string_view name) {
    if (known_.contains(name) || name.size() > typo_bytes_max) return std::nullopt;
    if (const auto earlier = answers_.find(name); earlier != answers_.end()) return earlier->second;
    if (answers_.size() == typo_searches_max) return std::nullopt;
    const std::u32string form = compared_form(name);
    const auto close = std::ranges::find_if(candidates_, [&form](const Candidate& candidate) {
        return is_likely_typo(form, candidate.form);
    });
    std::optional<std::string_view>& answer = answers_[name];
    if (close != candidates_.end()) answer = close->name;
    return answer;
}

}  // namespace bitstep::json
