#include <fmt/format.h>

#include <span>

#include "bitstep/modules.hpp"
#include "bitstep/replays/file.hpp"
#include "build/module_build.hpp"
#include "files/outputs.hpp"
#include "program.hpp"

namespace bitstep::cli {
namespace {

std::string with_refusal_advice(const std::string& refusal) {
    if (refusal.find("floating point") != std::string::npos) {
        return refusal +
               ". Use Fixed in place of float and double. Floating point also comes in with "
               "printf, streams, std::format and the unordered containers, so use to_string and "
               "std::map";
    }
    if (refusal.find("wasi_") == std::string::npos) return refusal;
    return refusal +
           ". A game has no clock, file, console or random device, so use world.tick, world.raise "
           "and world.random_integer";
}

Exit build_game(const BuildOptions& options, const Context& context) {
    const std::vector<std::optional<std::string>> inputs{options.sources.begin(),
                                                         options.sources.end()};
    const Exit checked = check_outputs(context,
                                       {{"--output", options.output, OutputKind::module},
                                        {"--depfile", options.depfile, OutputKind::depfile}},
                                       inputs);
    if (checked != Exit::fine) return checked;

    const Result<BuiltModule> built = build_module(options, context.err);
    if (!built) return context.fail(built.error().message);
    const auto bytes = std::as_bytes(std::span{built->bytes});
    const Result<std::shared_ptr<const Game>> game = load_game(bytes);
    if (!game) return context.fail(with_refusal_advice(game.error().message));

    if (options.depfile) {
        const Status saved =
            save_file(*options.depfile, std::as_bytes(std::span{built->dependencies}));
        if (!saved) return context.fail(*options.depfile, saved.error());
    }
    if (Status saved = save_file(options.output, bytes); !saved)
        return context.fail(options.output, saved.error());
    context.out << fmt::format("{}: {} version {}, {} bytes, sha256 {}\n",
                               printable(options.output), (*game)->name().view(),
                               (*game)->version(), bytes.size(), module_of(**game)->digest.hex());
    return Exit::fine;
}

}  // namespace

void add_build(Program& program) {
    Subcommand& command = program.add("build", "Compile a game into a WebAssembly module",
                                      "build race.cpp -o race.wasm");
    BuildOptions& options = command.runs(build_game);
    command
        .option("SOURCE", options.sources,
                "C++ files, of which one ends with BITSTEP_GAME(YourClass), or C files")
        .required();
    command.option("-o,--output", options.output, "The module to write")
        .shown_as("FILE")
        .required();
    command.option("-I,--include", options.include_folders, "A folder of headers; repeats")
        .shown_as("FOLDER");
    command.option("-D,--define", options.definitions, "A macro to define; repeats")
        .shown_as("NAME[=VALUE]");
    command.option("--compiler", options.compiler, "The Clang to run; clang-19 or clang by default")
        .shown_as("PROGRAM");
    command.option("--depfile", options.depfile, "List the files that were read, for Make or Ninja")
        .shown_as("FILE.d");
}

}  // namespace bitstep::cli
