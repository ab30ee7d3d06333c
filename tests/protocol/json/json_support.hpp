#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bitstep/internal/json_reader.hpp"
#include "bitstep/internal/json_writer.hpp"
#include "support/catch.hpp"

namespace bitstep::test {

/// Declares a variable of every type, and does nothing.
class EveryType final : public Game {
public:
    enum class Mood { calm, angry };

    EveryType() : Game("sandbox", 1) {
        actor_var<bool>("flag");
        actor_var<std::int64_t>("count");
        actor_var<Fixed>("speed");
        actor_var<Vec3>("aim");
        actor_var<Quat>("turn");
        actor_var<ActorId>("target");
        actor_var<Mood>("mood", {.choices = {"calm", "angry"}});
        actor_var<Text>("label");
        actor_var<std::vector<Fixed>>("weights");
        actor_var<std::vector<Vec3>>("path");
        world_var<Fixed>("wind");
        join_var<Text>("nick");
        action_arg<Fixed>(action("throw"), "power");
    }
};

template <class T>
std::string to_json(const T& value) {
    std::string text;
    json::Writer{text}.value(value);
    return text;
}

template <class T>
Result<T> try_json(std::string_view text) {
    const Games known = games<EveryType>();
    return json::read_text<T>(text, {.game = known.front(), .games = &known});
}

template <class T>
T from_json(std::string_view text) {
    Result<T> result = try_json<T>(text);
    INFO(text << ": " << (result ? "" : result.error().text()));
    REQUIRE(result);
    return std::move(*result);
}

/// The error's text, or "accepted".
template <class T>
std::string refusal_of(std::string_view text) {
    const Result<T> result = try_json<T>(text);
    return result ? "accepted" : result.error().text();
}

}  // namespace bitstep::test
