#include <cstdlib>
#include <new>

#include "json_support.hpp"

namespace {
std::size_t allocations = 0;
}

// These replace the whole test program's.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    ++allocations;
    return std::malloc(size == 0 ? 1 : size);
}
void* operator new(std::size_t size) {
    void* memory = operator new(size, std::nothrow);
    if (memory == nullptr) throw std::bad_alloc{};
    return memory;
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

namespace bitstep::test {

TEST_CASE("writing a report into a used buffer allocates nothing") {
    const Pair pair{{ActorId{1}, 0, "a channel with a long name"},
                    {ActorId{2}, 0, "équipe \"rouge\""}};
    const Values data{{"at", Vec3{-999'999.12345_fx, 0, Fixed::from_raw(INT64_MAX)}},
                      {"turn", Quat::from_axis_angle({1, 2, 3}, 1)},
                      {"list", Value::List{INT64_MIN, 2}}};
    const Report report{.events = {Hit{pair, {{0, 1, 0}, 0.003_fx, {}}}, OverlapBegin{pair},
                                   OverlapEnd{pair}, CommandFailed{"no\tactor"},
                                   GameEvent{"scored", data}}};
    const EventFilter filter{
        .types = {"hit", "overlap_begin", "overlap_end", "command_failed", "game"}};
    std::string text;
    const auto allocations_in_writing = [&] {
        const std::size_t before = allocations;
        text.clear();
        json::write_report(text, report, 1, {.filter = &filter});
        return allocations - before;
    };
    CHECK(allocations_in_writing() > 0);
    CHECK(allocations_in_writing() == 0);
}

}  // namespace bitstep::test
