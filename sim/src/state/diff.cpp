#include "bitstep/state/diff.hpp"

#include <algorithm>
#include <iterator>

#include "state/ranges.hpp"
#include "world/world_state.hpp"

namespace bitstep {
namespace {

using internal::Describe;
using internal::Described;
using internal::is_a;

template <class T>
constexpr bool is_compound = Described<T> || is_a<T, std::variant> || is_a<T, NameMap> ||
                             is_a<T, std::vector> || std::is_same_v<T, Axes>;

template <class T>
Value shown(const T* value) {
    if (value == nullptr) return {};
    if constexpr (is_compound<T>) {
        return true;
    } else if constexpr (internal::Named<T>) {
        return Text{internal::name_of(*value)};
    } else if constexpr (std::is_same_v<T, Glyph>) {
        return internal::to_utf8({value, 1});
    } else if constexpr (std::is_same_v<T, Policy>) {
        return static_cast<int>(*value);
    } else {
        return *value;
    }
}

template <class... Choices>
Value choice_name(const std::variant<Choices...>& value) {
    if constexpr (std::is_same_v<std::variant<Choices...>, Shape>) {
        return Text{std::array{Describe<Choices>::name...}[value.index()]};
    } else {
        return value.index() == 0;  // A component's patch, or its removal.
    }
}

class Differ {
public:
    explicit Differ(std::size_t most) : most_(most) {}

    [[nodiscard]] bool is_full() const { return found_.size() >= most_; }
    std::vector<Difference> take() { return std::move(found_); }
    void look_at(ActorId actor) { actor_ = actor; }

    template <class T>
    void compare(const std::string& path, const T& a, const T& b) {
        if constexpr (Described<T>) {
            const auto compare_field = [&](const internal::Field& field, const auto& x,
                                           const auto& y) {
                if (x != y) compare(path + internal::step_to(field.name), x, y);
            };
            Describe<T>::fields(compare_field, a, b);
        } else if constexpr (is_a<T, std::optional>) {
            compare_present(path, a ? &*a : nullptr, b ? &*b : nullptr);
        } else if constexpr (is_a<T, std::variant>) {
            if (a.index() != b.index()) return add(path, choice_name(a), choice_name(b));
            std::visit([&]<class C>(const C& x) { compare(path, x, *std::get_if<C>(&b)); }, a);
        } else if constexpr (is_a<T, NameMap>) {
            compare_entries(path, a, b);
        } else if constexpr (is_compound<T>) {
            for (std::size_t i = 0; i < std::max(a.size(), b.size()) && !is_full(); ++i) {
                compare_present(path + internal::step_to(i), i < a.size() ? &a[i] : nullptr,
                                i < b.size() ? &b[i] : nullptr);
            }
        } else if (a != b) {
            add(path, shown(&a), shown(&b));
        }
    }

private:
    template <class T>
    void compare_present(const std::string& path, const T* a, const T* b) {
        if (a == nullptr || b == nullptr) return add(path, shown(a), shown(b));
        compare(path, *a, *b);
    }

    template <class T>
    void compare_entries(const std::string& path, const NameMap<T>& a, const NameMap<T>& b) {
        for (const auto& [name, value] : a) {
            compare_present(path + internal::step_to(name.view()), &value, b.find(name.view()));
        }
        for (const auto& [name, value] : b) {
            if (a.find(name.view()) != nullptr) continue;
            add(path + internal::step_to(name.view()), {}, shown(&value));
        }
    }

    void add(const std::string& path, Value a, Value b) {
        if (!is_full()) found_.push_back({actor_, path.substr(1), std::move(a), std::move(b)});
    }

    std::size_t most_;
    ActorId actor_ = ActorId::none;
    std::vector<Difference> found_;
};

}  // namespace

std::vector<Difference> diff(const World& a, const World& b, std::size_t most) {
    std::vector<ActorId> ids;
    std::ranges::set_union(a.actors(), b.actors(), std::back_inserter(ids));

    Differ differ{most};
    for (const ActorId id : ids) {
        if (differ.is_full()) break;
        differ.look_at(id);
        differ.compare("/exists", a.exists(id), b.exists(id));
        if (a.exists(id) && b.exists(id)) differ.compare("", *a.actor(id), *b.actor(id));
    }
    differ.look_at(ActorId::none);
    differ.compare("/game", a.game().name(), b.game().name());
    differ.compare("/rules", a.rules(), b.rules());
    differ.compare("", read_globals(state_of(a)), read_globals(state_of(b)));
    return differ.take();
}

}  // namespace bitstep
