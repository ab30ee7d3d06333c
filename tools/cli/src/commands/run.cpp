#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "bitstep/internal/command_spellings.hpp"
#include "bitstep/json.hpp"
#include "bitstep/replays/file.hpp"
#include "bitstep/replays/match.hpp"
#include "files/open_world.hpp"
#include "files/outputs.hpp"
#include "files/paths.hpp"
#include "program.hpp"

namespace bitstep::cli {
namespace {

struct RunOptions {
    std::string start;
    Tick ticks = 0;
    std::optional<std::string> inputs;
    bool state = false;
    std::optional<std::string> record;
    std::optional<std::string> save;
};

Exit check_run_outputs(const RunOptions& options, const OpenedFile& start, const Context& context) {
    // A run may save over the snapshot that it started from, which --record refuses by its kind.
    const bool is_snapshot = start.kind == OpenedFile::Kind::snapshot;
    return check_outputs(
        context,
        {{"--record", options.record, OutputKind::replay},
         {"--save", options.save, OutputKind::snapshot}},
        {options.inputs, is_snapshot ? std::nullopt : std::optional{options.start}});
}

Result<std::vector<Frame>> load_frames(const std::string& path, const World& world) {
    try {
        const Result<std::string> text = read_file(path);
        if (!text) return text.error();
        Result<std::vector<Frame>> frames = json::read_frames(*text, world.game());
        if (!frames) return frames;
        if (const Status spelt = json::check_spellings(world, *frames); !spelt)
            return spelt.error();
        return frames;
    } catch (const std::bad_alloc&) {
        // Otherwise the scene would be blamed.
        return Error{"out of memory"};
    }
}

class Run {
public:
    Run(const RunOptions& options, const Context& context, Match match)
        : options_(options), context_(context), match_(std::move(match)) {}

    Exit play(const std::vector<Frame>& frames) {
        const Status stepped = step_through(frames);
        // If nobody reads the reports the run stops short, and a save would be of the wrong tick.
        const Status saved = options_.save && context_.out ? save(*options_.save) : Status{};
        const Status recorded = match_.close();
        print_report();

        Exit exit = Exit::fine;
        if (!recorded) {
            exit = context_.fail(options_.record.value_or(options_.start), recorded.error());
        } else if (!stepped) {
            exit = stopped_by(stepped.error());
        }
        return saved ? exit : context_.fail(*options_.save, saved.error());
    }

private:
    Status step_through(const std::vector<Frame>& frames) {
        const Frame empty;
        auto next = std::ranges::upper_bound(frames, match_.world().tick(), {}, &Frame::tick);
        for (Tick done = 0; done < options_.ticks && context_.out; ++done) {
            const bool has_frame = next != frames.end() && next->tick == match_.world().tick() + 1;
            const Frame& frame = has_frame ? *next++ : empty;
            // Game code may have added kinds and channels since the frames were read.
            if (Status spelt = json::check_spellings(match_.world(), frame.commands); !spelt) {
                return spelt;
            }
            if (Status status = match_.step(frame); !status) return status;
            print_report();
            warn_of_failed_commands();
        }
        return {};
    }

    void warn_of_failed_commands() const {
        for (const Event& event : match_.report().events) {
            const auto* failed = std::get_if<CommandFailed>(&event);
            if (failed == nullptr) continue;
            context_.warn(fmt::format("{}: tick {}: command_failed: {}",
                                      options_.inputs.value_or(options_.start),
                                      match_.report().tick, failed->message.view()));
        }
    }

    [[nodiscard]] Status save(const std::string& path) const {
        if (!match_.is_whole()) return Error{"the world cannot go back to its last whole tick"};
        return save_file(path, save_snapshot(match_.world()));
    }

    void print_report() {
        line_.clear();
        json::write_report(
            line_, match_.report(), match_.hash(),
            {.actors = options_.state && match_.is_whole() ? &match_.world() : nullptr});
        line_ += '\n';
        context_.out << line_;
    }

    [[nodiscard]] Exit stopped_by(const Error& error) const {
        const Text& fault = match_.report().fault;
        const std::string cause = fault.empty() ? error.text() : fault.str();
        const Exit refused = context_.fail(fmt::format("{}: tick {} failed: {}", options_.start,
                                                       match_.world().tick() + 1, cause));
        return fault.empty() ? refused : Exit::faulted;
    }

    const RunOptions& options_;
    const Context& context_;
    Match match_;
    std::string line_;
};

Exit run_world(const RunOptions& options, const Context& context) {
    const FileResult<OpenedFile> start = open_file(options.start);
    if (!start) return fail(context, options.start, start.error());
    FileResult<World> world = open_world(options.start, *start, context);
    if (!world) return fail(context, options.start, world.error());

    Result<std::vector<Frame>> frames = std::vector<Frame>{};
    if (options.inputs) frames = load_frames(*options.inputs, *world);
    if (!frames) return context.fail(*options.inputs, frames.error());
    if (options.inputs && frames->empty()) context.warn(*options.inputs + ": it holds no frames");
    if (!frames->empty() && frames->front().tick == 0) {
        context.warn(*options.inputs +
                     ": the frame for tick 0 is skipped; the first step is tick 1");
    }
    if (const Exit exit = check_run_outputs(options, *start, context); exit != Exit::fine)
        return exit;

    if (!options.record) return Run{options, context, Match{std::move(*world)}}.play(*frames);
    Result<File> replay = File::create(*options.record);
    if (!replay) return context.fail(*options.record, replay.error());
    Result<Match> match = Match::record(std::move(*world), *replay);
    if (!match) return context.fail(*options.record, match.error());
    return Run{options, context, std::move(*match)}.play(*frames);
}

}  // namespace

void add_run(Program& program) {
    Subcommand& run =
        program.add("run", "Step a scene or a snapshot, and print a report a tick",
                    "run scene.json --ticks 600 --inputs frames.jsonl --record match.replay");
    RunOptions& options = run.runs(run_world);
    run.subject = [&options] { return options.start; };
    run.option("START", options.start, "A scene, a snapshot, or a replay to go on from").required();
    run.option("--ticks", options.ticks, "How many ticks to step").required();
    run.option("--inputs", options.inputs, "Frames as JSON Lines").shown_as("FILE");
    run.flag("--state", options.state, "Add the state of every actor to each report");
    run.option("--record", options.record, "Write a replay").shown_as("FILE");
    run.option("--save", options.save, "Write a snapshot of the last tick").shown_as("FILE");
}

}  // namespace bitstep::cli
