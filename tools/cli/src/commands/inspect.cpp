#include <optional>
#include <string>

#include "bitstep/json.hpp"
#include "bitstep/replays/file.hpp"
#include "bitstep/replays/player.hpp"
#include "files/open_world.hpp"
#include "files/outputs.hpp"
#include "files/summary.hpp"
#include "program.hpp"

namespace bitstep::cli {
namespace {

struct InspectOptions {
    std::string file;
    bool events = false;
    bool frames = false;
    bool state = false;
    std::optional<Tick> from;
    std::optional<Tick> to;
    std::optional<Tick> tick;
    std::optional<std::string> save;

    [[nodiscard]] bool lists_ticks() const { return events || frames; }
    [[nodiscard]] Tick first() const { return tick.value_or(from.value_or(0)); }
    [[nodiscard]] Tick last() const { return tick.value_or(to.value_or(ReplayReader::last_tick)); }
};

Status check_combination(const InspectOptions& arguments) {
    if (arguments.from || arguments.to) {
        if (!arguments.lists_ticks()) return Error{"--from and --to need --events or --frames"};
        if (arguments.tick) return Error{"--tick does not go with --from or --to"};
        if (arguments.first() > arguments.last()) return Error{"--from is later than --to"};
    }
    if (arguments.save && arguments.lists_ticks()) {
        return Error{"--save does not go with --events or --frames"};
    }
    if (arguments.state && arguments.frames && !arguments.events) {
        return Error{"--state with --frames needs --events"};
    }
    return {};
}

/// Returns the tick before the first one to list, after checking that the replay reaches it.
FileResult<Tick> tick_before_listing(const InspectOptions& arguments, const ByteSource& source) {
    const auto reader = ReplayReader::open(source);
    if (!reader) return reader.error();
    const Tick start = reader->info().start_tick;
    if (arguments.first() <= start && arguments.last() >= start) return start;

    const auto summary = summarize(source);
    if (!summary) return summary.error();
    if (arguments.last() < start || arguments.first() > summary->end.tick) {
        return FileError{FileError::Kind::out_of_range, "has no such tick: it runs from " +
                                                            std::to_string(start) + " to " +
                                                            std::to_string(summary->end.tick)};
    }
    return arguments.first() - 1;
}

FileStatus print_reports(const InspectOptions& arguments, const ByteSource& source, Tick before,
                         const Context& context) {
    auto player = Player::open(source, context.finder(), before);
    if (!player) return player.error();
    std::string line;
    // The closing report repeats the last tick's number, so a range leaves it out.
    while (context.out && player->world().tick() < arguments.last()) {
        const auto played = player->next();
        if (!played) return played.error();
        if (!*played) {
            if (!player->closed()) context.warn(arguments.file + " has no end mark");
            break;
        }
        line.clear();
        json::write_report(
            line, player->report(), player->hash(),
            {.actors = arguments.state ? &player->world() : nullptr,
             .frame = arguments.frames && !player->closed() ? &player->frame() : nullptr});
        context.out << line << '\n';
    }
    return {};
}

/// Includes a frame that faulted, so that `run` can repeat the fault.
FileStatus print_frames(const InspectOptions& arguments, const ByteSource& source, Tick before,
                        const Context& context) {
    auto reader = ReplayReader::open(source);
    if (!reader) return reader.error();
    if (auto found = reader->seek(before); !found) return found;
    std::string line;
    while (context.out && reader->place().tick < arguments.last()) {
        const auto record = reader->next();
        if (!record) return record.error();
        if (std::holds_alternative<record::None>(*record)) break;
        const Frame* frame = nullptr;
        if (const auto* step = std::get_if<record::Step>(&*record)) frame = &step->frame;
        if (const auto* fault = std::get_if<record::Fault>(&*record)) frame = &fault->frame;
        if (frame == nullptr || frame->tick <= before) continue;
        line.clear();
        json::write_frame(line, *frame);
        context.out << line << '\n';
    }
    return {};
}

FileStatus print_ticks(const InspectOptions& arguments, const OpenedFile& file,
                       const Context& context) {
    if (file.kind != OpenedFile::Kind::replay) {
        return FileError{FileError::Kind::foreign, "a snapshot has no reports or frames"};
    }
    const auto before = tick_before_listing(arguments, *file.source);
    if (!before) return before.error();
    return (arguments.events ? print_reports : print_frames)(arguments, *file.source, *before,
                                                             context);
}

Exit print_state(const InspectOptions& arguments, const OpenedFile& file, const Context& context) {
    const auto world = open_recorded_world(file, context.finder(), arguments.tick);
    if (!world) return fail(context, arguments.file, world.error());
    if (arguments.save) {
        if (auto saved = save_file(*arguments.save, save_snapshot(*world)); !saved) {
            return context.fail(*arguments.save, saved.error());
        }
    }
    std::string line;
    json::write_state(line, *world);
    context.out << line << '\n';
    return Exit::fine;
}

Exit run_inspect(const InspectOptions& arguments, const Context& context) {
    if (auto usable = check_combination(arguments); !usable)
        return context.fail(usable.error().text());
    const Exit outputs = check_outputs(context, {{"--save", arguments.save, OutputKind::snapshot}},
                                       {arguments.file});
    if (outputs != Exit::fine) return outputs;
    const auto file = open_recording(arguments.file);
    if (!file) return fail(context, arguments.file, file.error());

    if (!arguments.lists_ticks() && (arguments.tick || arguments.state || arguments.save)) {
        return print_state(arguments, *file, context);
    }
    const FileStatus printed = arguments.lists_ticks() ? print_ticks(arguments, *file, context)
                                                       : print_summary(*file, context);
    return printed ? Exit::fine : fail(context, arguments.file, printed.error());
}

}  // namespace

void add_inspect(Program& program) {
    Subcommand& command = program.add(
        "inspect", "Show a summary, the reports, the frames or a state of a replay or a snapshot",
        "inspect match.replay --tick 300 --save moment.snapshot");
    InspectOptions& arguments = command.runs(run_inspect);
    command.subject = [&arguments] { return arguments.file; };
    command.option("FILE", arguments.file, "A replay or a snapshot").required();
    command.flag("--events", arguments.events, "Print the reports, as run does");
    command.flag("--frames", arguments.frames,
                 "Print the frames for run --inputs, or add them to the reports");
    command.flag("--state", arguments.state,
                 "Print the last state, or add the actors to the reports");
    command.option("--from", arguments.from, "The first tick of the reports or frames");
    command.option("--to", arguments.to, "The last tick of the reports or frames");
    command.option("--tick", arguments.tick,
                   "Print the state at this tick, or only its report or frame", 0,
                   ReplayReader::last_tick - 1);
    command.option("--save", arguments.save, "Write that state as a snapshot").shown_as("FILE");
}

}  // namespace bitstep::cli
