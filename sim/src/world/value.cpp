#include "bitstep/world/value.hpp"

namespace bitstep {

bool Value::operator==(const Value& other) const {
    return content_ == other.content_;
}

}  // namespace bitstep
