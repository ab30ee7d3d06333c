// Verifies the files that its arguments name, on the vector path if any and on the portable one. It
// needs none of the server's libraries, so it builds for any target.
#include <cstdio>
#include <span>
#include <string>

#include "bitstep/cpu.hpp"
#include "bitstep/replays/file.hpp"
#include "bitstep/replays/verify.hpp"
#include "probe.hpp"

using namespace bitstep;

namespace {

/// Empty if it passes.
std::string problem_in(const char* path) {
    const auto file = File::open(path);
    if (!file) return file.error().text();
    const Verification found = verify(*file, test::golden_games());
    if (found.error) return found.error->message;
    if (!found.divergence) return found.complete ? "" : "it has no end mark";
    std::string problem = found.divergence->message;
    for (const Difference& each : found.divergence->differences) {
        problem += "\n  actor " + std::to_string(number(each.actor)) + " " + each.field;
    }
    return problem;
}

bool all_pass(std::span<char*> paths, const char* code_path) {
    std::size_t passed = 0;
    for (const char* path : paths) {
        const std::string problem = problem_in(path);
        if (problem.empty()) {
            ++passed;
        } else {
            std::printf("%s: %s\n", path, problem.c_str());
        }
    }
    std::printf("%zu of %zu files pass on the %s path\n", passed, paths.size(), code_path);
    return passed == paths.size() && passed > 0;
}

}  // namespace

int main(int argc, char** argv) {
    const std::span paths{argv + 1, argv + argc};
    const bool vector_passes = !vector_instructions_in_use() || all_pass(paths, "vector");
    use_vector_instructions(false);
    return all_pass(paths, "portable") && vector_passes ? 0 : 1;
}
