#include "program.hpp"

#include <fmt/format.h>

#include "bitstep/internal/plain_text.hpp"

namespace bitstep::cli {

Argument& Subcommand::custom(std::string names, std::function<Status(const std::string&)> take,
                             std::string help) {
    return arguments.emplace_back(Argument{std::move(names), std::move(help), std::move(take)});
}

Argument& Subcommand::flag(std::string names, bool& target, std::string help) {
    const auto take = [&target](const std::string& /*nothing*/) {
        target = true;
        return Status{};
    };
    Argument& argument = custom(std::move(names), take, std::move(help));
    argument.is_flag = true;
    return argument;
}

namespace {

template <class Target>
auto assigning_to(Target& target) {
    return [&target](const std::string& value) {
        target = value;
        return Status{};
    };
}

}  // namespace

Argument& Subcommand::option(std::string names, std::string& target, std::string help) {
    Argument& argument = custom(std::move(names), assigning_to(target), std::move(help));
    argument.default_text = target;
    return argument;
}

Argument& Subcommand::option(std::string names, std::optional<std::string>& target,
                             std::string help) {
    return custom(std::move(names), assigning_to(target), std::move(help));
}

Argument& Subcommand::option(std::string names, std::vector<std::string>& target,
                             std::string help) {
    const auto take = [&target](const std::string& value) {
        target.push_back(value);
        return Status{};
    };
    Argument& argument = custom(std::move(names), take, std::move(help));
    argument.is_repeated = true;
    return argument;
}

// Decimal digits alone: CLI11 would read 010 as 8, and some of its versions -1 as a huge number.
Argument& Subcommand::number(std::string names, std::function<void(std::uint64_t)> store,
                             std::string help, std::uint64_t min, std::uint64_t max) {
    const auto take = [store = std::move(store), min, max](const std::string& text) -> Status {
        const auto value = internal::parse_integer<std::uint64_t>(text);
        if (!value || *value < min || *value > max) {
            return Error{
                fmt::format("expected a whole number from {} to {}, found \"{}\"", min, max, text)};
        }
        store(*value);
        return {};
    };
    return custom(std::move(names), take, std::move(help)).shown_as("N");
}

Subcommand& Program::add(std::string name, std::string summary, std::string example) {
    return subcommands.emplace_back(
        Subcommand{std::move(name), std::move(summary), std::move(example)});
}

}  // namespace bitstep::cli
