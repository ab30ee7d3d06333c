#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace bitstep {

namespace detail {
[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);
}

/// Stops the program on a bug. It stays on in optimised builds, so no input may make it fail.
#define BITSTEP_ASSERT(condition) \
    ((condition) ? void(0) : ::bitstep::detail::assertion_failed(#condition, __FILE__, __LINE__))

/// Why something was refused.
struct Error {
    std::string message;
    /// Where in the input, as a JSON pointer such as `/actors/3/position`. May be empty.
    std::string place;

    /// The place and the message, for people.
    [[nodiscard]] std::string text() const {
        return place.empty() ? message : place + ": " + message;
    }

    /// This error with `outer_place` prefixed to its place, for input nested in other input.
    [[nodiscard]] Error within(const std::string& outer_place) const {
        return {message, outer_place + place};
    }
};

/// A value or an error. Reading the one that it does not hold is a bug.
template <class T, class E = Error>
class [[nodiscard]] Result {
public:
    Result(T value) : content_(std::in_place_index<0>, std::move(value)) {}
    Result(E error) : content_(std::in_place_index<1>, std::move(error)) {}

    [[nodiscard]] bool ok() const { return content_.index() == 0; }
    explicit operator bool() const { return ok(); }

    T& operator*() & { return *present(std::get_if<0>(&content_)); }
    const T& operator*() const& { return *present(std::get_if<0>(&content_)); }
    T operator*() && { return std::move(**this); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }
    [[nodiscard]] const E& error() const { return *present(std::get_if<1>(&content_)); }

private:
    template <class U>
    static U* present(U* content) {
        BITSTEP_ASSERT(content != nullptr);
        return content;
    }

    std::variant<T, E> content_;
};

/// Success, which is the default, or an error.
template <class E>
class [[nodiscard]] Result<void, E> {
public:
    Result() = default;
    Result(E error) : error_(std::move(error)) {}

    [[nodiscard]] bool ok() const { return !error_; }
    explicit operator bool() const { return ok(); }
    [[nodiscard]] const E& error() const {
        BITSTEP_ASSERT(error_.has_value());
        return *error_;
    }

private:
    std::optional<E> error_;
};

using Status = Result<void>;

}  // namespace bitstep
