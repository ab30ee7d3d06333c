// Reads the types that have no field description.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "bitstep/internal/json_reader.hpp"

namespace bitstep::json {

Result<detail::Wide> read_integer(const Tree& tree, detail::Wide min, detail::Wide max);

/// The index of the name that the tree spells.
Result<std::size_t> read_name(const Tree& tree, std::span<const std::string_view> names);

/// The quaternion that the tree spells, if it needs no normalising.
[[nodiscard]] std::optional<Quat> unit_quaternion_in(const Tree& tree);

Status read_scalar(const Tree& tree, bool& out, const ReadOptions& options);
Status read_scalar(const Tree& tree, std::string& out, const ReadOptions& options);
Status read_scalar(const Tree& tree, Text& out, const ReadOptions& options);
Status read_scalar(const Tree& tree, Glyph& out, const ReadOptions& options);
Status read_scalar(const Tree& tree, Hash& out, const ReadOptions& options);
Status read_scalar(const Tree& tree, Fixed& out, const ReadOptions& options);
Status read_scalar(const Tree& tree, MaxDistance& out, const ReadOptions& options);
Status read_scalar(const Tree& tree, Vec3& out, const ReadOptions& options);
Status read_scalar(const Tree& tree, Axes& out, const ReadOptions& options);
Status read_scalar(const Tree& tree, Direction& out, const ReadOptions& options);
Status read_scalar(const Tree& tree, Quat& out, const ReadOptions& options);

/// Typed by `options.declared`, or else inferred.
Status read_scalar(const Tree& tree, Values& out, const ReadOptions& options);
/// Always inferred.
Status read_scalar(const Tree& tree, Value& out, const ReadOptions& options);

}  // namespace bitstep::json
