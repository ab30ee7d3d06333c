#include "guest.hpp"

namespace bitstep::wasm {
namespace {

std::uint64_t cost_of(const std::string& body) {
    Guest guest(load_text(R"((memory 1 3) (table $t 50 funcref) (data $d "0123456789abcdefg")
                             (elem $e func $f $f) (func $f (export "f") )" +
                          body + ")"));
    guest.run("f");
    return guest.used;
}

TEST_CASE("fuel is counted by instruction, and by size") {
    CHECK(cost_of("(block (loop nop))") == 0);
    CHECK(cost_of("(if (i32.const 1) (then (drop (i32.const 0))) (else unreachable))") == 4);
    CHECK(cost_of("(local i32 i32 i32 i32 i32 i32 i32 i64 i64)") == 1);
    CHECK(cost_of("(memory.fill (i32.const 0) (i32.const 0) (i32.const 807))") == 4 + 100);
    CHECK(cost_of("(memory.copy (i32.const 0) (i32.const 9) (i32.const 80))") == 4 + 10);
    CHECK(cost_of("(memory.init $d (i32.const 0) (i32.const 0) (i32.const 17))") == 4 + 2);
    CHECK(cost_of("(memory.fill (i32.const 0) (i32.const 0) (i32.const -1))") == 4);
    CHECK(cost_of("(table.fill $t (i32.const 0) (ref.func $f) (i32.const 50))") == 4 + 50);
    CHECK(cost_of("(table.init $t $e (i32.const 0) (i32.const 0) (i32.const 2))") == 4 + 2);
    CHECK(cost_of("(drop (table.grow $t (ref.null func) (i32.const 9)))") == 4 + 9);
    CHECK(cost_of("(drop (memory.grow (i32.const 2)))") == 3 + 2048);
    CHECK(cost_of("(drop (memory.grow (i32.const 3)))") == 3);
}

void count_call(Instance& instance) {
    if (instance.charge(2)) ++*static_cast<std::uint64_t*>(instance.context());
}

TEST_CASE("an endless loop does exactly what its fuel pays for") {
    Guest guest(load_text(R"((import "host" "count" (func $count))
                             (func $spin (export "spin") (loop (call $count) (br 0)))
                             (func $idle (export "idle") (loop (br 0))))",
                          {host_function<count_call>("host", "count")}));
    for (std::uint64_t budget = 0; budget < 20; ++budget) {
        std::uint64_t calls = 0;
        guest.set_context(&calls);
        CHECK(guest.run("spin", {}, budget) == "out of fuel, in spin");
        CHECK(calls == (budget + 1) / 4);
        CHECK(guest.fuel() == 0);
    }
    CHECK(guest.run("idle") == "out of fuel, in idle");
}

TEST_CASE("running out of fuel comes before a later trap or return") {
    Guest guest(load_text(R"((func $f (export "f") (param i32) (result i32)
                               (i32.div_u (i32.const 6) (local.get 0))))"));
    CHECK(guest.run("f", {2}, 3) == "3");
    CHECK(guest.run("f", {2}, 2) == "out of fuel, in f");
    CHECK(guest.run("f", {0}, 3) == "division by zero, in f");
    CHECK(guest.run("f", {0}, 2) == "out of fuel, in f");
}

}  // namespace
}  // namespace bitstep::wasm
