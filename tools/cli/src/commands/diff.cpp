#include <optional>
#include <string>
#include <utility>

#include "bitstep/internal/json_writer.hpp"
#include "diff/comparison.hpp"
#include "program.hpp"
#include "verify/results.hpp"

namespace bitstep::cli {
namespace {

struct DiffOptions {
    std::string a;
    std::string b;
    bool json = false;
};

std::string mismatch_json(const std::optional<Mismatch>& mismatch) {
    std::string text;
    json::Writer out{text};
    out.begin_object().field("same", !mismatch);
    if (mismatch) {
        out.field("tick", mismatch->tick)
            .field("kind", mismatch->kind)
            .field("message", mismatch->message);
        if (mismatch->frames_tick) out.field("frames_tick", *mismatch->frames_tick);
        if (mismatch->compared_tick) out.field("compared_tick", *mismatch->compared_tick);
        out.field("differences", mismatch->differences);
    }
    out.end_object();
    return text + "\n";
}

std::string mismatch_text(const std::optional<Mismatch>& mismatch, const DiffOptions& arguments) {
    if (!mismatch) return "no difference\n";
    std::string text =
        "tick " + std::to_string(mismatch->tick) + ": " + printable(mismatch->message) + "\n";
    if (mismatch->frames_tick && mismatch->kind != "frames") {
        text +=
            "  the frames first differ at tick " + std::to_string(*mismatch->frames_tick) + "\n";
    }
    if (!mismatch->compared_tick && mismatch->kind == "state") {
        text += "  this build cannot load both states at any one tick, so it cannot name a field\n";
    }
    if (mismatch->compared_tick && mismatch->compared_tick != mismatch->tick) {
        text += "  at tick " + std::to_string(*mismatch->compared_tick) + ":\n";
        if (mismatch->differences.empty()) text += "  no field differs any more\n";
    }
    return text + differences_text(mismatch->differences, arguments.a, arguments.b);
}

Exit run_diff(const DiffOptions& arguments, const Context& context) {
    auto a = open_recording(arguments.a);
    if (!a) return fail(context, arguments.a, a.error());
    auto b = open_recording(arguments.b);
    if (!b) return fail(context, arguments.b, b.error());

    const auto mismatch =
        compare_files({arguments.a, *std::move(a)}, {arguments.b, *std::move(b)}, context.finder());
    if (!mismatch) return context.fail(mismatch.error().text());
    context.out << (arguments.json ? mismatch_json(*mismatch)
                                   : mismatch_text(*mismatch, arguments));
    return *mismatch ? Exit::different : Exit::fine;
}

}  // namespace

void add_diff(Program& program) {
    Subcommand& command = program.add(
        "diff", "Find the first tick, actor and field at which two replays or snapshots differ",
        "diff server.replay client.replay");
    DiffOptions& arguments = command.runs(run_diff);
    command.subject = [&arguments] { return arguments.a + " and " + arguments.b; };
    command.option("A", arguments.a, "A replay or a snapshot").required();
    command.option("B", arguments.b, "A replay or a snapshot").required();
    command.flag("--json", arguments.json, "Print the result as one JSON object");
}

}  // namespace bitstep::cli
