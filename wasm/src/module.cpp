#include "bitstep/wasm/module.hpp"

#include <algorithm>

#include "decoder.hpp"
#include "reader.hpp"

namespace bitstep::wasm {

namespace {

/// Slots have 16 bits, jumps have 32, and every size fits a 32-bit host.
Limits representable(Limits limits) {
    limits.module_bytes = std::min(limits.module_bytes, 32U << 20);
    limits.memory_pages = std::min(limits.memory_pages, 16'384U);
    limits.table_elements = std::min(limits.table_elements, 1U << 24);
    limits.locals = std::min(limits.locals, 32'767U);
    limits.operands = std::min(limits.operands, 32'767U);
    return limits;
}

std::string list_text(const std::vector<Type>& types) {
    std::string text;
    for (const Type type : types) text.append(text.empty() ? "" : ", ").append(type_name(type));
    return "(" + text + ")";
}

std::optional<std::uint32_t> find_export(const Program& program, std::string_view name,
                                         Export::Kind kind) {
    const auto found = program.exports.find(name);
    if (found == program.exports.end() || found->second.kind != kind) return std::nullopt;
    return found->second.index;
}

}  // namespace

std::string Signature::text() const {
    return list_text(parameters) + " -> " + list_text(results);
}

Loaded Module::load(std::span<const std::uint8_t> bytes, std::span<const HostFunction> host,
                    const Limits& limits) {
    auto program = std::make_unique<Program>();
    program->limits = representable(limits);
    std::string error = decode(bytes, host, *program);
    if (!error.empty()) return {nullptr, std::move(error)};
    return {std::make_shared<const Module>(std::move(program)), ""};
}

Module::Module(std::unique_ptr<const Program> program) : program_(std::move(program)) {}

Module::~Module() = default;

std::optional<std::uint32_t> Module::function(std::string_view name) const {
    return find_export(*program_, name, Export::Kind::function);
}

std::optional<std::uint32_t> Module::global(std::string_view name) const {
    return find_export(*program_, name, Export::Kind::global);
}

std::vector<std::string> Module::function_names() const {
    std::vector<std::string> names;
    for (const auto& [name, exported] : program_->exports) {
        if (exported.kind == Export::Kind::function) names.push_back(name);
    }
    return names;
}

const Signature& Module::signature(std::uint32_t function) const {
    return program_->signature_of(function);
}

}  // namespace bitstep::wasm
