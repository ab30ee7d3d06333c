// The only file that includes CLI11.
#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <exception>
#include <filesystem>

#include "bitstep/cpu.hpp"
#include "bitstep/internal/json_rpc.hpp"
#include "bitstep/version.hpp"
#include "program.hpp"

namespace bitstep::cli {
namespace {

std::string version_lines(const Games& games) {
    std::string text =
        fmt::format("bitstep {} (protocol {}, format {}, rules {})", product_version(),
                    json::protocol_version, format_version, rules_version);
    for (const Game* game : games) {
        text += fmt::format("\ngame {} {}", game->name().view(), game->version());
    }
    return text;
}

void allow_several_values(CLI::App& app) {
    for (CLI::Option* option : app.get_options()) {
        if (option->get_expected_max() > 1) option->allow_extra_args();
    }
}

void declare_argument(CLI::App& app, const Argument& argument) {
    const auto take = [&argument](const std::string& value) {
        const Status status = argument.take(value);
        if (!status) throw CLI::ValidationError(argument.names, status.error().text());
    };
    if (argument.is_flag) {
        app.add_flag_callback(argument.names, [take] { take({}); }, argument.help);
        return;
    }
    const CLI::callback_t take_all = [take](const CLI::results_t& values) {
        for (const std::string& value : values) take(value);
        return true;
    };
    CLI::Option* option = app.add_option(argument.names, take_all, argument.help);
    option->type_name(argument.names.starts_with('-') ? argument.value_name : "");
    option->required(argument.is_required);
    if (!argument.is_required) option->default_str(argument.default_text);
    if (argument.is_repeated) option->expected(1, -1)->allow_extra_args(option->get_positional());
    if (option->get_positional()) {
        // Before the positional argument, a flag that took several values would swallow it.
        app.validate_positionals();
        option->check([&app](const std::string& /*value*/) {
            allow_several_values(app);
            return std::string{};
        });
    }
}

void declare_game_file(CLI::App& app, std::vector<std::string>& paths) {
    const CLI::callback_t take = [&paths](const CLI::results_t& values) {
        paths.insert(paths.end(), values.begin(), values.end());
        return true;
    };
    app.add_option("--game-file", take, "A WebAssembly game, or a folder of them; it repeats")
        ->type_name("PATH")
        ->take_all();
}

void declare_program(CLI::App& app, const Program& program, const Games& games,
                     std::vector<std::string>& game_paths) {
    app.set_version_flag("--version", version_lines(games), "Print the versions and exit");
    app.add_flag_callback(
        "--portable", [] { use_vector_instructions(false); },
        "Use no vector instructions; results are the same");
    declare_game_file(app, game_paths);
    app.require_subcommand(0, 1);
    app.fallthrough();
    for (const Subcommand& subcommand : program.subcommands) {
        CLI::App* part = app.add_subcommand(subcommand.name, subcommand.summary);
        part->footer(fmt::format("Example:\n  {} {}", app.get_name(), subcommand.example));
        for (const Argument& argument : subcommand.arguments) declare_argument(*part, argument);
        declare_game_file(*part, game_paths);
    }
}

Exit run_subcommand(const Subcommand& subcommand, const std::vector<std::string>& game_paths,
                    Context context) {
    Result<std::vector<GameFile>> game_files = load_game_files(game_paths);
    if (!game_files) return context.fail(game_files.error().text());
    context.game_files = *std::move(game_files);
    try {
        return subcommand.run(context);
    } catch (const std::bad_alloc&) {
        if (!subcommand.subject) throw;
        return context.fail(subcommand.subject(), {"out of memory"});
    }
}

Exit dispatch(const std::vector<std::string>& arguments, const Context& context) {
    Program program;
    add_subcommands(program);
    const std::string name = std::filesystem::path{arguments.at(0)}.filename();
    CLI::App app{"Bitstep, a headless deterministic simulation server.", name};
    std::vector<std::string> game_paths;
    declare_program(app, program, context.linked, game_paths);
    try {
        app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend() - 1));
    } catch (const CLI::Success& help_or_version) {
        app.exit(help_or_version, context.out, context.err);
        return Exit::fine;
    } catch (const CLI::ParseError& mistake) {
        const std::vector<CLI::App*> chosen = app.get_subcommands();
        const std::string topic = chosen.empty() ? name : name + " " + chosen.front()->get_name();
        return context.fail(fmt::format("{} (see {} --help)", mistake.what(), topic));
    }
    for (const Subcommand& subcommand : program.subcommands) {
        if (app.got_subcommand(subcommand.name))
            return run_subcommand(subcommand, game_paths, context);
    }
    context.err << app.help();
    return Exit::error;
}

}  // namespace

Exit run_program(const std::vector<std::string>& arguments, const Context& context) {
    try {
        return dispatch(arguments, context);
    } catch (const std::bad_alloc&) {
        return context.fail("out of memory");
    } catch (const std::exception& problem) {
        return context.fail(problem.what());
    }
}

}  // namespace bitstep::cli
