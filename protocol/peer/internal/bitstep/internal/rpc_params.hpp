#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "bitstep/internal/json_writer.hpp"

namespace bitstep::internal {

/// The named parameters of a request. Calls chain.
class Params {
public:
    template <class T>
    Params& add(std::string_view key, const T& value) {
        json::Writer{next()}.field(key, value);
        return *this;
    }
    template <class T>
    Params& add(std::string_view key, const std::optional<T>& value) {
        return value ? add(key, *value) : *this;
    }
    Params& add_unless_empty(std::string_view key, std::string_view text) {
        return text.empty() ? *this : add(key, text);
    }
    /// A value that is JSON already, on one line.
    Params& add_json(std::string_view key, std::string_view text) {
        json::Writer{next()}.key(key).raw(text);
        return *this;
    }
    /// Each field of a struct that `Writer::flattened` takes.
    template <class T>
    Params& add_fields(const T& fields) {
        std::string text;
        json::Writer{text}.flattened(fields);
        if (!text.empty()) next() += text;
        return *this;
    }

    [[nodiscard]] std::string text() const { return '{' + fields_ + '}'; }

private:
    std::string& next() { return fields_.empty() ? fields_ : fields_ += ','; }

    std::string fields_;
};

Params in_world(std::string_view world);
/// Of `input`, and of `report_hash`.
Params input_params(std::string_view world, const Input& input, std::optional<Tick> tick);
Params hash_params(std::string_view world, Tick tick, std::uint64_t hash);

}  // namespace bitstep::internal
