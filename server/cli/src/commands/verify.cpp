#include <algorithm>
#include <optional>
#include <thread>
#include <utility>

#include "bitstep/replays/file.hpp"
#include "program.hpp"
#include "verify/results.hpp"
#include "verify/runner.hpp"

namespace bitstep::cli {
namespace {

struct VerifyArguments {
    std::vector<std::string> paths;
    bool json = false;
    std::optional<std::string> junit;
    Shard shard;
    CheckSettings settings{.jobs = std::max(1U, std::thread::hardware_concurrency())};
};

void print_check(const FileCheck& file, bool json, const Context& context) {
    if (file.found.error) (void)context.fail(file.path, {file.found.error->message});
    if (json || (file.found.error && !file.found.divergence)) return;
    // What diverged before the damage is still worth knowing.
    const std::string headline =
        file.found.error ? file.found.divergence->message : headline_of(file);
    context.out << printable(file.path + ": " + headline) << '\n' << details_of(file) << std::flush;
}

Exit run_verify(const VerifyArguments& arguments, const Context& context) {
    std::vector<FileCheck> corpus = find_corpus(arguments.paths);
    if (arguments.junit && would_overwrite_recording(*arguments.junit, corpus)) {
        return context.fail(*arguments.junit,
                            {"--junit would overwrite this recording: name a file for the XML"});
    }
    const bool is_empty = corpus.empty();
    std::vector<FileCheck> files = take_shard(std::move(corpus), arguments.shard);
    check_files(files, arguments.settings, context,
                [&](const FileCheck& file) { print_check(file, arguments.json, context); });

    context.out << (arguments.json ? results_json(files) : totals_text(files)) << '\n'
                << std::flush;
    if (arguments.junit) {
        const std::string xml = results_junit(files);
        if (auto saved = save_file(*arguments.junit, std::as_bytes(std::span{xml})); !saved) {
            return context.fail(*arguments.junit, saved.error());
        }
    }
    if (is_empty) {
        std::string folders;
        for (const std::string& path : arguments.paths)
            folders += (folders.empty() ? "" : ", ") + path;
        return context.fail("nothing to verify: there is no replay or snapshot in " + folders);
    }
    if (files.empty()) context.warn("this shard is empty, as there are fewer files than shards");
    return exit_of(files);
}

}  // namespace

void add_verify(Program& program) {
    Subcommand& command =
        program.add("verify", "Simulate replays again and check them, and check snapshots",
                    "verify recordings/ --junit results.xml");
    VerifyArguments& arguments = command.runs(run_verify);
    command.option("PATH", arguments.paths, "Replays, snapshots, or folders to search for them")
        .required();
    command.flag("--json", arguments.json, "Print the results as one JSON object");
    command.option("--junit", arguments.junit, "Also write the results as JUnit XML")
        .shown_as("FILE");
    const auto take = [&arguments](const std::string& text) -> Status {
        const auto shard = parse_shard(text);
        if (!shard) return shard.error();
        arguments.shard = *shard;
        return {};
    };
    command.custom("--shard", take, "Check only part K of N, from 1/N to N/N").shown_as("K/N");
    command.flag("--sync-test", arguments.settings.sync_test,
                 "Also restore from bytes at every tick, to catch a game that hides state");
    command.flag(
        "--update", arguments.settings.update,
        "Record the same frames again where a replay diverges or has another game version");
    command.option("-j,--jobs", arguments.settings.jobs, "How many files to check at once", 1,
                   1024);
}

}  // namespace bitstep::cli
