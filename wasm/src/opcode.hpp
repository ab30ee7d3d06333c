// The binary format's opcodes. Those after the prefix 0xfc are numbered from 0x100.
#pragma once

#include <cstdint>

namespace bitstep::wasm {

enum class Opcode : std::uint16_t {
    unreachable = 0x00,
    nop = 0x01,
    block = 0x02,
    loop = 0x03,
    if_then = 0x04,
    or_else = 0x05,
    end = 0x0b,
    br = 0x0c,
    br_if = 0x0d,
    br_table = 0x0e,
    return_now = 0x0f,
    call = 0x10,
    call_indirect = 0x11,
    drop = 0x1a,
    select = 0x1b,
    select_typed = 0x1c,
    local_get = 0x20,
    local_set = 0x21,
    local_tee = 0x22,
    global_get = 0x23,
    global_set = 0x24,
    table_get = 0x25,
    table_set = 0x26,
    memory_size = 0x3f,
    memory_grow = 0x40,
    i32_const = 0x41,
    i64_const = 0x42,
    ref_null = 0xd0,
    ref_is_null = 0xd1,
    ref_func = 0xd2,
    memory_init = 0x108,
    data_drop = 0x109,
    memory_copy = 0x10a,
    memory_fill = 0x10b,
    table_init = 0x10c,
    elem_drop = 0x10d,
    table_copy = 0x10e,
    table_grow = 0x10f,
    table_size = 0x110,
    table_fill = 0x111,
    /// Stands for every load, store, comparison, conversion and arithmetic instruction.
    numeric = 0x200,
};

}  // namespace bitstep::wasm
