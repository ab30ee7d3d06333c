#pragma once

#include <concepts>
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

/// A variable, an action's argument, a timer's payload or a piece of event data. An enum is held
/// as the text of its name, so that a game can reorder its choices. Lists hold no lists.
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
    Value(List value) : content_(std::move(value)) {}

    [[nodiscard]] bool empty() const { return content_.index() == 0; }
    [[nodiscard]] const Content& content() const { return content_; }

    /// The value if it has that type, or null.
    template <class T>
    [[nodiscard]] const T* get_if() const {
        return std::get_if<T>(&content_);
    }

    bool operator==(const Value& other) const;

private:
    Content content_;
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
