#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <map>

#include "bitstep/internal/json_writer.hpp"
#include "decimal.hpp"
#include "wording.hpp"

namespace bitstep::json {
namespace {

bool is_plain(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

// Escaping allocates, and a name such as a channel's comes back in event after event.
void append_escaped(std::string& out, std::string_view text) {
    constexpr std::size_t cache_entries_max = 1024;
    constexpr std::size_t cached_length_max = 256;
    thread_local std::map<std::string, std::string, std::less<>> cache;

    if (text.size() > cached_length_max) {
        out += in_quotes(text);
        return;
    }
    auto found = cache.find(text);
    if (found == cache.end()) {
        if (cache.size() == cache_entries_max) cache.clear();
        found = cache.emplace(text, in_quotes(text)).first;
    }
    out += found->second;
}

template <class Integer>
std::string_view digits_of(Integer number, std::array<char, 20>& buffer) {
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number).ptr};
}

}  // namespace

void Writer::separate() {
    if (out_->size() == start_) return;
    const char last = out_->back();
    if (last != ':' && last != '{' && last != '[') out_->push_back(',');
}

Writer& Writer::raw(std::string_view json) {
    separate();
    out_->append(json);
    return *this;
}

Writer& Writer::text(std::string_view text) {
    separate();
    if (!std::ranges::all_of(text, [](char byte) { return is_plain(byte); })) {
        append_escaped(*out_, text);
        return *this;
    }
    out_->push_back('"');
    out_->append(text);
    return close('"');
}

Writer& Writer::integer(std::int64_t number) {
    if (number >= 0) return integer(static_cast<std::uint64_t>(number));
    std::array<char, 20> buffer;
    const std::string_view digits = digits_of(number, buffer);
    return number >= -safe_integer_max ? raw(digits) : text(digits);
}

Writer& Writer::integer(std::uint64_t number) {
    std::array<char, 20> buffer;
    const std::string_view digits = digits_of(number, buffer);
    return number <= std::uint64_t{safe_integer_max} ? raw(digits) : text(digits);
}

}  // namespace bitstep::json
