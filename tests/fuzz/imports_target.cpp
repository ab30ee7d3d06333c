// Turns the input into a module that writes to its memory and calls the imports with any arguments.
// What one import returns stays in memory, where the next can take it as an argument.
#include <array>
#include <string>

#include "bitstep/internal/bytes.hpp"
#include "bitstep/internal/validate.hpp"
#include "bitstep/modules.hpp"
#include "bitstep/state/snapshot.hpp"
#include "fuzz/targets.hpp"
#include "imports.hpp"

namespace bitstep::fuzz {
namespace {

using internal::ByteReader;
using internal::ByteWriter;

constexpr std::uint32_t game_address = 8192;
constexpr std::uint32_t variables_address = game_address + 256;
constexpr std::uint32_t choice_address = variables_address + 512;

/// The body of a function.
class Code {
public:
    void push(wasm::Type type, std::int64_t value) {
        const bool is_wide = type == wasm::Type::i64;
        if (!is_wide) value = static_cast<std::int32_t>(value);
        out_.u8(is_wide ? 0x42 : 0x41);
        for (; value < -64 || value > 63; value >>= 7) out_.u8((value & 0x7f) | 0x80);
        out_.u8(value & 0x7f);
    }
    /// Stores 1, 4 or 8 bytes.
    void store(std::uint32_t address, std::int64_t value, int bytes) {
        push(wasm::Type::i32, address);
        push(wasm::Type::i64, value);
        out_.u8(bytes == 1 ? 0x3c : bytes == 4 ? 0x3e : 0x37);
        out_.u8(0);
        out_.u8(0);
    }
    void store_letter(std::uint32_t address, int letter) {
        store(address, letter, 1);
        store(address + 15, 1, 1);
    }
    void store_list(std::uint32_t address, std::uint32_t begin, std::uint32_t bytes) {
        store(address, begin, 4);
        store(address + 4, begin + bytes, 4);
    }
    void call(std::size_t function, bool has_result) {
        out_.u8(0x10);
        out_.varint(function);
        if (has_result) out_.u8(0x1a);
    }
    void write_to(ByteWriter& section) const {
        section.varint(out_.size() + 2);
        section.u8(0);
        section.raw(out_.view());
        section.u8(0x0b);
    }

private:
    ByteWriter out_;
};

/// Every scope gets a variable of each kind, and a list of each kind.
Code declaration_code() {
    Code code;
    code.store_letter(game_address, 'g');
    code.store_letter(choice_address, 'a');
    for (std::uint32_t scope = 0; scope < 3; ++scope) {
        code.store_list(game_address + 24 + 12 * scope, variables_address, 16 * 32);
    }
    for (int var = 0; var < 16; ++var) {
        const std::uint32_t address = variables_address + 32 * var;
        code.store_letter(address, 'a' + var);
        code.store(address + 16, var % 8, 1);
        code.store(address + 17, var / 8, 1);
        if (static_cast<ValueKind>(var % 8) == ValueKind::enumeration)
            code.store_list(address + 20, choice_address, 16);
    }
    return code;
}

/// Mostly a small number or a low address, and sometimes a whole number, an extreme, or any bits.
std::int64_t draw_number(ByteReader& in) {
    constexpr std::array<std::int64_t, 7> extremes{
        -1, INT64_MIN, INT64_MAX, INT32_MIN, INT32_MAX, 1 << 30, std::int64_t{1} << 46};
    const std::int64_t pick = in.u8();
    if (pick < 112) return pick % 16;
    if (pick < 208) return (pick - 112) % 48 * 64;
    if (pick < 240) return (pick - 224) * Fixed::raw_one;
    return pick < 254 ? extremes[pick % extremes.size()] : static_cast<std::int64_t>(in.u64());
}

void add_call(ByteReader& in, Code& hook) {
    const modules::Imports& imports = modules::all_imports();
    const std::size_t index = in.u8() % imports.size();
    const wasm::Signature& signature = imports[index].signature;
    for (const wasm::Type type : signature.parameters) hook.push(type, draw_number(in));
    hook.call(index, !signature.results.empty());
}

void add_step(ByteReader& in, Code& declare, Code& hook) {
    constexpr std::array<std::uint32_t, 8> item_sizes{1, 4, 16, 24, 40, 56, 128, 0};
    const std::uint8_t step = in.u8();
    if (step < 128) return add_call(in, hook);
    const std::uint32_t address = (step % 4 * 256 + in.u8()) * 4;
    const std::int64_t value = draw_number(in);
    if (step < 176) return hook.store(address, value, 8);
    if (step < 208) return hook.store(address + step / 4 % 4, value, 1);
    if (step < 224) return hook.store_letter(address, 'a' + static_cast<int>(value & 15));
    if (step == 252) return declare.store(game_address + address, value, 4);
    const std::uint8_t shape = in.u8();
    hook.store_list(address, static_cast<std::uint32_t>(value),
                    item_sizes[shape % 8] * (shape / 32));
}

void write_type(ByteWriter& out, const wasm::Signature& signature) {
    out.u8(0x60);
    for (const auto& types : {signature.parameters, signature.results}) {
        out.varint(types.size());
        for (const wasm::Type type : types) out.u8(static_cast<std::uint8_t>(type));
    }
}

/// Each function has the type with its own index.
Bytes assemble(const Code& declare, const Code& hook) {
    const modules::Imports& imports = modules::all_imports();
    const std::size_t first = imports.size();
    ByteWriter file;
    file.u32(0x6d736100);
    file.u32(1);
    const auto section = [&file](std::uint8_t id, std::size_t count, const auto& write_item) {
        ByteWriter items;
        items.varint(count);
        for (std::size_t index = 0; index < count; ++index) write_item(items, index);
        file.u8(id);
        file.varint(items.size());
        file.raw(items.view());
    };
    section(1, first + 2, [&](ByteWriter& out, std::size_t index) {
        if (index == first) return write_type(out, {.results = {wasm::Type::i32}});
        write_type(out, index < first ? imports[index].signature : wasm::Signature{});
    });
    section(2, first, [&](ByteWriter& out, std::size_t index) {
        out.text(imports[index].module);
        out.text(imports[index].name);
        out.u8(0);
        out.varint(index);
    });
    section(3, 2, [&](ByteWriter& out, std::size_t index) { out.varint(first + index); });
    section(5, 1, [](ByteWriter& out, std::size_t /*index*/) {
        out.u8(0);
        out.u8(1);
    });
    section(7, 2, [&](ByteWriter& out, std::size_t index) {
        out.text(index == 0 ? "bitstep_1_declare" : "tick_mode");
        out.u8(0);
        out.varint(first + index);
    });
    section(10, 2, [&](ByteWriter& out, std::size_t index) {
        (index == 0 ? declare : hook).write_to(out);
    });
    return file.take();
}

Scene imports_scene() {
    const Responses blocks{{"*", Response::block}};
    const ActorPatch body{.colliders = std::vector{Collider{Capsule{1, 1}, {}, {}, true, "a", "b"}},
                          .body = BodyPatch{.gravity = 1},
                          .collider2d = Collider2dPatch{.w = 4, .h = 4},
                          .vars = {{"b", 1}, {"j", Value::List{1, 2}}}};
    const ActorPatch zone{
        .colliders =
            std::vector{Collider{.shape = Box{{2, 2, 2}}, .responses = blocks},
                        Collider{.shape = Sphere{1}, .responses = {{"*", Response::overlap}}}},
        .collider2d = Collider2dPatch{.w = 9, .h = 9, .is_trigger = true}};
    return {.vars = {{"j", Value::List(130, 1)}, {"p", Value::List{"a"}}},
            .templates = {{"a", body}},
            .map = {"#..#", "#--#", "####"},
            .solids = Solids{8, U'#', U'-'},
            .actors = {{.kind = "a"}, {.name = "a", .kind = "a"}, zone},
            .max_fuel = 200'000};
}

}  // namespace

void imports(std::string_view input) {
    ByteReader in{std::as_bytes(std::span{input})};
    Code declare = declaration_code();
    Code hook;
    while (in.remaining() > 0) add_step(in, declare, hook);
    declare.push(wasm::Type::i32, game_address);

    const Result<std::shared_ptr<const Game>> game = load_game(assemble(declare, hook));
    BITSTEP_ASSERT(game || input.find('\xfc') != std::string_view::npos);
    if (!game) return;
    Result<World> world = World::create(**game, imports_scene());
    for (int tick = 0; world && tick < 3; ++tick) {
        World twin = *load_snapshot(save_snapshot(*world), {game->get()});
        const Frame frame{.joins = {{1}}};
        const bool has_stepped = world->step(frame).ok();
        BITSTEP_ASSERT(twin.step(frame).ok() == has_stepped);
        BITSTEP_ASSERT(twin.fault() == world->fault() && fuel_used(twin) == fuel_used(*world));
        BITSTEP_ASSERT(twin.closing_report() == world->closing_report());
        if (!has_stepped) return;
        BITSTEP_ASSERT(twin.hash() == world->hash() && twin.report() == world->report());
        internal::validate_caches(*world);
    }
}

}  // namespace bitstep::fuzz
