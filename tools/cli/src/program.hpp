// How a subcommand declares itself. It hides CLI11, which is slow to compile.
//
// Each commands/NAME.cpp defines `void add_NAME(Program&)` in this namespace, and the build calls
// them all. commands/run.cpp is an example.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "context.hpp"

namespace bitstep::cli {

/// One option, flag or positional argument.
struct Argument {
    std::string names;
    std::string help;
    /// Takes one value from the command line. A flag's is empty.
    std::function<Status(const std::string&)> take;
    /// What the help calls the value, and the default that it shows.
    std::string value_name = "TEXT";
    std::string default_text;
    bool is_flag = false;
    bool is_repeated = false;
    bool is_required = false;

    Argument& required() {
        is_required = true;
        return *this;
    }
    Argument& shown_as(std::string name) {
        value_name = std::move(name);
        return *this;
    }
};

/// `names` is such as `--ticks` or `-o,--output`, or `FILE` with no dash for a positional argument.
/// A target keeps its value if its argument is not given.
struct Subcommand {
    std::string name;
    std::string summary;
    /// What follows the program's name in a typical call.
    std::string example;
    std::function<Exit(const Context&)> run;
    std::vector<Argument> arguments;
    /// Gives the file that it works on, if there is one, for the error when memory runs out.
    std::function<std::string()> subject;

    Argument& flag(std::string names, bool& target, std::string help);
    Argument& option(std::string names, std::string& target, std::string help);
    Argument& option(std::string names, std::optional<std::string>& target, std::string help);
    /// An option that repeats, or a positional argument that takes all the rest.
    Argument& option(std::string names, std::vector<std::string>& target, std::string help);

    /// A whole number from `min` to `max`.
    template <std::integral T>
    Argument& option(std::string names, T& target, std::string help, std::uint64_t min = 0,
                     std::uint64_t max = std::numeric_limits<T>::max()) {
        const auto store = [&target](std::uint64_t value) { target = static_cast<T>(value); };
        Argument& argument = number(std::move(names), store, std::move(help), min, max);
        argument.default_text = std::to_string(target);
        return argument;
    }
    template <std::integral T>
    Argument& option(std::string names, std::optional<T>& target, std::string help,
                     std::uint64_t min = 0, std::uint64_t max = std::numeric_limits<T>::max()) {
        const auto store = [&target](std::uint64_t value) { target = static_cast<T>(value); };
        return number(std::move(names), store, std::move(help), min, max);
    }

    /// Any other kind of value. An error from `take` is a usage error.
    Argument& custom(std::string names, std::function<Status(const std::string&)> take,
                     std::string help);

    /// Makes `function` the subcommand's work, and returns its options for arguments to fill.
    template <class Options>
    Options& runs(Exit (*function)(const Options&, const Context&)) {
        const auto options = std::make_shared<Options>();
        run = [function, options](const Context& context) { return function(*options, context); };
        return *options;
    }

private:
    Argument& number(std::string names, std::function<void(std::uint64_t)> store, std::string help,
                     std::uint64_t min, std::uint64_t max);
};

struct Program {
    std::vector<Subcommand> subcommands;

    /// The reference holds until the next call.
    Subcommand& add(std::string name, std::string summary, std::string example);
};

/// Calls every `add_NAME`.
void add_subcommands(Program& program);

/// Parses the arguments, of which the first is the program's name, and runs their subcommand.
Exit run_program(const std::vector<std::string>& arguments, const Context& context);

}  // namespace bitstep::cli
