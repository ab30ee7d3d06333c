#include "verify/results.hpp"

#include <algorithm>
#include <array>

#include "bitstep/internal/json_writer.hpp"

namespace bitstep::cli {
namespace {

// In the order of their enums.
constexpr std::array<std::string_view, 4> outcome_names{"passed", "incomplete", "diverged",
                                                        "unusable"};
constexpr std::array<std::string_view, 5> divergence_names{"state", "events", "keyframe", "fault",
                                                           "hidden_state"};
constexpr std::array<std::string_view, 6> file_error_names{
    "io", "foreign", "damaged", "unsupported", "out_of_range", "diverged"};

constexpr std::array outcomes{Verification::Outcome::passed, Verification::Outcome::incomplete,
                              Verification::Outcome::diverged, Verification::Outcome::unusable};

std::string_view outcome_name(Verification::Outcome outcome) {
    return outcome_names.at(static_cast<std::size_t>(outcome));
}

std::string value_text(const Value& value) {
    if (value.empty()) return "nothing";
    std::string text;
    json::Writer{text}.value(value);
    return text;
}

void write_divergence(json::Writer& out, const Divergence& divergence) {
    out.begin_object()
        .field("tick", divergence.tick)
        .field("kind", divergence_names.at(static_cast<std::size_t>(divergence.kind)));
    if (divergence.compared_tick) out.field("compared_tick", *divergence.compared_tick);
    out.field("differences", divergence.differences).end_object();
}

std::string result_text(const RecordedResult& result) {
    if (!result.is_known) return "unknown, as this build cannot load the last state";
    if (!result.values) return "none";
    std::string text;
    json::Writer{text}.value(*result.values);
    return printable(text);
}

std::string update_text(const Update& update) {
    const std::optional<Tick>& tick = update.first_changed_tick;
    return (tick ? "  first changed at tick " + std::to_string(*tick) : "  no tick changed") +
           "\n  result before: " + result_text(update.before) +
           "\n  result after: " + result_text(update.after) + "\n";
}

std::string divergence_details(const Divergence& divergence) {
    if (!divergence.compared_tick) return {};
    if (divergence.kind == Divergence::Kind::hidden_state) {
        return differences_text(divergence.differences, "the running world", "the restored one");
    }
    const std::string keyframe =
        "  at the next keyframe, tick " + std::to_string(*divergence.compared_tick);
    if (divergence.differences.empty()) return keyframe + ", no field differs\n";
    return keyframe + ":\n" +
           differences_text(divergence.differences, "the recording", "this build");
}

void write_result(json::Writer& out, std::string_view key, const RecordedResult& result) {
    if (result.values) {
        out.field(key, *result.values);
    } else if (result.is_known) {
        out.field(key, Value{});
    }
}

void write_update(json::Writer& out, const Update& update) {
    out.begin_object();
    if (update.first_changed_tick) out.field("first_changed_tick", *update.first_changed_tick);
    write_result(out, "result_before", update.before);
    write_result(out, "result_after", update.after);
    out.end_object();
}

std::string_view source_name(const CheckedCode& code) {
    if (!code.module) return "linked";
    return code.source == CodeSource::file ? "recording" : "game_file";
}

void write_code(json::Writer& out, const FileCheck& file) {
    const CheckedCode& code = *file.found.code;
    out.begin_object().field("source", source_name(code)).field("game_version", code.game_version);
    if (code.module) out.field("module", code.module->hex());
    if (!file.game_file.empty()) out.field("path", file.game_file);
    out.end_object();
}

void write_file_check(json::Writer& out, const FileCheck& file) {
    const Verification& found = file.found;
    out.begin_object()
        .field("path", file.path)
        .field("outcome", outcome_name(found.outcome()))
        .field("message", headline_of(file))
        .field("updated", file.update.has_value());
    if (found.info) {
        out.field("type", found.is_replay ? "replay" : "snapshot")
            .field("game", found.info->game)
            .field("game_version", found.info->game_version)
            .field("start_tick", found.info->start_tick)
            .field("ticks", found.ticks);
    }
    if (found.info && found.info->module) out.field("module", found.info->module->hex());
    if (found.code) write_code(out.key("code"), file);
    if (found.error) {
        out.field("error", file_error_names.at(static_cast<std::size_t>(found.error->kind)));
    }
    if (found.divergence) write_divergence(out.key("divergence"), *found.divergence);
    if (file.update) write_update(out.key("update"), *file.update);
    if (!file.not_updated.empty()) out.field("not_updated", file.not_updated);
    out.end_object();
}

}  // namespace

std::string differences_text(std::span<const Difference> differences, std::string_view name_a,
                             std::string_view name_b) {
    constexpr std::size_t lines_max = 20;
    std::string text;
    for (const Difference& each : differences.first(std::min(differences.size(), lines_max))) {
        std::string line =
            each.actor == ActorId::none ? "world" : "actor " + std::to_string(number(each.actor));
        line.append(" ").append(each.field).append(": ");
        line.append(value_text(each.a)).append(" in ").append(name_a).append(", ");
        line.append(value_text(each.b)).append(" in ").append(name_b);
        text += "  " + printable(line) + "\n";
    }
    if (differences.size() > lines_max) text += "  and more\n";
    return text;
}

std::string headline_of(const FileCheck& file) {
    const Verification& found = file.found;
    if (found.error) return found.error->message;
    if (found.divergence) return found.divergence->message;
    if (!found.is_replay)
        return "passed, a snapshot of tick " + std::to_string(found.info->start_tick);
    const std::string ticks = std::to_string(found.ticks) + (found.ticks == 1 ? " tick" : " ticks");
    const std::string updated = file.update ? "updated, " : "";
    if (found.complete) return updated + "passed, " + ticks;
    return updated + "incomplete: it has no end mark, and agrees for its " + ticks;
}

std::string code_of(const FileCheck& file) {
    const std::optional<CheckedCode>& code = file.found.code;
    if (!code) return {};
    const std::string game = file.found.info->game.str() + " " + std::to_string(code->game_version);
    if (!code->module) return game + ", linked into this program";
    const std::string module = "module " + code->module->hex();
    if (code->source == CodeSource::file) return game + " from the recording's own " + module;
    return game + " from --game-file " + file.game_file + ", " + module;
}

std::string details_of(const FileCheck& file) {
    if (file.update) return update_text(*file.update);
    return file.found.divergence ? divergence_details(*file.found.divergence) : "";
}

std::size_t count_of(std::span<const FileCheck> files, Verification::Outcome outcome) {
    return std::ranges::count(files, outcome,
                              [](const FileCheck& file) { return file.found.outcome(); });
}

std::string totals_text(std::span<const FileCheck> files) {
    std::string text;
    for (const Verification::Outcome outcome : outcomes) {
        const std::size_t count = count_of(files, outcome);
        if (count == 0 && outcome != Verification::Outcome::passed) continue;
        text.append(text.empty() ? "" : ", ").append(std::to_string(count));
        text.append(" ").append(outcome_name(outcome));
    }
    const auto updated =
        std::ranges::count_if(files, [](const FileCheck& file) { return file.update.has_value(); });
    return updated == 0 ? text : text + " (" + std::to_string(updated) + " updated)";
}

Exit exit_of(std::span<const FileCheck> files) {
    if (count_of(files, Verification::Outcome::unusable) > 0) return Exit::error;
    if (count_of(files, Verification::Outcome::diverged) > 0) return Exit::different;
    if (count_of(files, Verification::Outcome::incomplete) > 0) return Exit::unfinished;
    return Exit::fine;
}

std::string results_json(std::span<const FileCheck> files,
                         const std::vector<std::string>& skipped) {
    std::string text;
    json::Writer out{text};
    out.begin_object();
    for (const Verification::Outcome outcome : outcomes)
        out.field(outcome_name(outcome), count_of(files, outcome));
    out.key("files").begin_array();
    for (const FileCheck& file : files) write_file_check(out, file);
    out.end_array().field("skipped", skipped).end_object();
    return text;
}

}  // namespace bitstep::cli
