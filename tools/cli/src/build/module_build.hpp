#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "bitstep/result.hpp"

namespace bitstep::cli {

struct BuildOptions {
    /// C++, or C if the name ends in `.c`.
    std::vector<std::string> sources;
    std::string output;
    std::vector<std::string> include_folders;
    std::vector<std::string> definitions;
    std::optional<std::string> compiler;
    std::optional<std::string> depfile;
};

struct BuiltModule {
    std::string bytes;
    /// The sources and the headers that they include, as rules for Make.
    std::string dependencies;
};

/// Compiles and links in a temporary folder. What the compiler says goes to `diagnostics`.
Result<BuiltModule> build_module(const BuildOptions& options, std::ostream& diagnostics);

}  // namespace bitstep::cli
