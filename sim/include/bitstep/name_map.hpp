#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "bitstep/text.hpp"

namespace bitstep {

/// A map from names to values. It is sorted by name, so nothing depends on the insertion order.
template <class T>
class NameMap {
public:
    struct Entry {
        Text name;
        T value;
        bool operator==(const Entry&) const = default;
    };

    NameMap() = default;
    NameMap(std::initializer_list<Entry> entries) {
        for (const Entry& entry : entries) set(entry.name, entry.value);
    }

    /// The value of that name, or null.
    [[nodiscard]] const T* find(std::string_view name) const {
        const std::size_t at = place_of(name);
        return holds(at, name) ? &entries_[at].value : nullptr;
    }

    /// The same, for changing the value in place.
    [[nodiscard]] T* find_mutable(std::string_view name) {
        const std::size_t at = place_of(name);
        return holds(at, name) ? &entries_[at].value : nullptr;
    }

    void set(Text name, T value) {
        const std::size_t at = place_of(name.view());
        if (holds(at, name.view())) {
            entries_[at].value = std::move(value);
        } else {
            entries_.insert(begin() + offset(at), Entry{std::move(name), std::move(value)});
        }
    }

    void erase(std::string_view name) {
        const std::size_t at = place_of(name);
        if (holds(at, name)) entries_.erase(begin() + offset(at));
    }

    [[nodiscard]] auto begin() const { return entries_.begin(); }
    [[nodiscard]] auto end() const { return entries_.end(); }
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    [[nodiscard]] bool empty() const { return entries_.empty(); }
    bool operator==(const NameMap&) const = default;

private:
    static std::ptrdiff_t offset(std::size_t at) { return static_cast<std::ptrdiff_t>(at); }

    [[nodiscard]] std::size_t place_of(std::string_view name) const {
        const auto is_before = [name](const Entry& entry) { return entry.name.view() < name; };
        return static_cast<std::size_t>(std::partition_point(begin(), end(), is_before) - begin());
    }

    [[nodiscard]] bool holds(std::size_t at, std::string_view name) const {
        return at < entries_.size() && entries_[at].name.view() == name;
    }

    std::vector<Entry> entries_;
};

}  // namespace bitstep
