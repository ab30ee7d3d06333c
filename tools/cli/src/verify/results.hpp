// What verification found, for people and for programs.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "context.hpp"
#include "verify/corpus.hpp"

namespace bitstep::cli {

/// One line a field, such as `  actor 17 position: [0,9,0] in a.snap, [0,8,0] in b.snap`.
[[nodiscard]] std::string differences_text(std::span<const Difference> differences,
                                           std::string_view name_a, std::string_view name_b);

/// What was found in a file, in one line without its path.
[[nodiscard]] std::string headline_of(const FileCheck& file);
/// Which code was run, or empty if the file has no game here.
[[nodiscard]] std::string code_of(const FileCheck& file);
/// The lines that explain a divergence or an update, or nothing.
[[nodiscard]] std::string details_of(const FileCheck& file);

[[nodiscard]] std::size_t count_of(std::span<const FileCheck> files, Verification::Outcome outcome);
/// Such as `3 passed, 1 diverged`.
[[nodiscard]] std::string totals_text(std::span<const FileCheck> files);
[[nodiscard]] Exit exit_of(std::span<const FileCheck> files);

[[nodiscard]] std::string results_json(std::span<const FileCheck> files,
                                       const std::vector<std::string>& skipped);
[[nodiscard]] std::string results_junit(std::span<const FileCheck> files);

}  // namespace bitstep::cli
