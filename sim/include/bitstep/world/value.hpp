#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "bitstep/ids.hpp"
#include "bitstep/math/quat.hpp"
#include "bitstep/math/vec3.hpp"
#include "bitstep/name_map.hpp"
#include "bitstep/text.hpp"

namespace bitstep {

class ChunkedList;

namespace detail {

/// A counted reference to the items of a long list, or null. It is half the size of a
/// `std::shared_ptr`, and every `Value` has one.
class ChunkedListRef {
public:
    ChunkedListRef() = default;
    /// Takes over the list's first reference.
    explicit ChunkedListRef(ChunkedList* list) : list_(list) {}
    ChunkedListRef(const ChunkedListRef& other) : list_(other.list_) {
        if (list_ != nullptr) retain();
    }
    ChunkedListRef(ChunkedListRef&& other) noexcept : list_(std::exchange(other.list_, nullptr)) {}
    ChunkedListRef& operator=(ChunkedListRef other) noexcept {
        std::swap(list_, other.list_);
        return *this;
    }
    ~ChunkedListRef() {
        if (list_ != nullptr) release();
    }

    [[nodiscard]] const ChunkedList* get() const { return list_; }
    /// The list, which is copied first if it has other references.
    [[nodiscard]] ChunkedList& to_write();

private:
    void retain() const;
    void release();

    ChunkedList* list_ = nullptr;
};

}  // namespace detail

/// A variable, an action's argument, a timer's payload or a piece of event data. An enum is held
/// as the text of its name, so that a game can reorder its choices. Lists hold no lists.
/// Copies of a long list share its items.
class Value {
public:
    using List = std::vector<Value>;
    /// A later release may add alternatives at the end.
    using Content =
        std::variant<std::monostate, bool, std::int64_t, Fixed, Vec3, Quat, ActorId, Text, List>;

    /// No value. In a command, it unsets a variable.
    Value() = default;
    template <std::same_as<bool> Bool>
    Value(Bool value) : content_(value) {}
    template <std::integral Integer>
        requires(!std::same_as<Integer, bool>)
    Value(Integer value) : content_(static_cast<std::int64_t>(value)) {}
    Value(Fixed value) : content_(value) {}
    Value(const Vec3& value) : content_(value) {}
    Value(const Quat& value) : content_(value) {}
    Value(ActorId value) : content_(value) {}
    Value(Text value) : content_(std::move(value)) {}
    Value(const char* value) : content_(Text{value}) {}
    Value(const std::string& value) : content_(Text{value}) {}
    Value(List value);

    [[nodiscard]] bool empty() const { return content_.index() == 0; }
    [[nodiscard]] const Content& content() const {
        return chunks_.get() == nullptr ? content_ : contiguous_content();
    }

    /// The value if it has that type, or null.
    template <class T>
    [[nodiscard]] const T* get_if() const {
        return std::get_if<T>(std::same_as<T, List> ? &content() : &content_);
    }

    // These never copy a list. `content` and `get_if` keep a contiguous copy of a long one.

    [[nodiscard]] bool is_list() const { return std::holds_alternative<List>(content_); }
    /// 0 if the value is not a list.
    [[nodiscard]] std::size_t list_size() const;
    /// `index` must be less than `list_size`.
    [[nodiscard]] const Value& item(std::size_t index) const;

    bool operator==(const Value& other) const;

private:
    friend class ChunkedList;

    [[nodiscard]] const Content& contiguous_content() const;

    /// For a long list, this is an empty list, and `chunks_` has the items.
    Content content_;
    detail::ChunkedListRef chunks_;
};

using Values = NameMap<Value>;

enum class ValueKind : std::uint8_t {
    boolean,
    integer,
    fixed,
    vector,
    quaternion,
    actor,
    enumeration,
    text
};

/// What a game declared a variable or an argument to hold.
struct ValueType {
    ValueKind kind = ValueKind::boolean;
    bool is_list = false;
    /// An enum's names, in the order of its values.
    std::vector<Text> choices;
};

}  // namespace bitstep
