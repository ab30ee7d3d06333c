#include <algorithm>
#include <nlohmann/json.hpp>

#include "bitstep/internal/json_reader.hpp"
#include "wording.hpp"

namespace bitstep::json {

ObjectReader::ObjectReader(const Tree& object, const ReadOptions& options)
    : object_(&object), options_(options) {
    if (!object.is_object()) error_ = expected("an object", object);
    known_.reserve(16);
}

const Tree* ObjectReader::take(std::string_view key) {
    known_.push_back(key);
    return error_ ? nullptr : member(*object_, key);
}

const Tree* ObjectReader::take_required(std::string_view key) {
    const Tree* value = take(key);
    if (value == nullptr && !error_ && !missing_) {
        missing_ = Error{"this key is required, but missing", pointer_to(key)};
    }
    return value;
}

const Tree* ObjectReader::take_unless_null(std::string_view key) {
    const Tree* value = take(key);
    return value != nullptr && value->is_null() ? nullptr : value;
}

void ObjectReader::note(std::string_view key, const Status& status) {
    if (!status && !error_) error_ = status.error().within(pointer_to(key));
}

Status ObjectReader::status() const {
    if (missing_) return *missing_;
    if (error_) return *error_;
    return {};
}

Status ObjectReader::finish() const {
    if (error_ || options_.lenient) return status();
    // An unknown key goes before a missing one, which it is often a misspelling of.
    for (const auto& [key, value] : object_->get_ref<const Tree::object_t&>()) {
        if (std::ranges::find(known_, key) == known_.end()) {
            return Error{"unknown key; expected " + (known_.empty() ? "none" : one_of(known_)),
                         pointer_to(key)};
        }
    }
    return status();
}

ReadOptions ObjectReader::bounded(internal::Range range) const {
    ReadOptions options = options_;
    options.range = range;
    return options;
}

}  // namespace bitstep::json
