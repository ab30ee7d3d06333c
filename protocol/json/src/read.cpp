// Reading every described type, by a walk over its description.
#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>
#include <type_traits>
#include <utility>

#include "bitstep/internal/frame_fields.hpp"
#include "bitstep/internal/game_versions.hpp"
#include "bitstep/internal/scene_fields.hpp"
#include "bitstep/internal/wording.hpp"
#include "query_fields.hpp"
#include "scalars.hpp"
#include "scene_names.hpp"
#include "wording.hpp"

namespace bitstep::json {
namespace {

using internal::Describe;
using internal::Field;
using internal::is_a;
using internal::Presence;

// The variables that the `Values` in `owner` may hold, or null if any will do.
template <class T>
const std::vector<Declaration>* declared_for(const T& owner, const Schema& schema) {
    if constexpr (std::is_same_v<T, Actor> || std::is_same_v<T, ActorPatch>) {
        return &schema.actor_vars;
    } else if constexpr (std::is_same_v<T, Scene> || std::is_same_v<T, command::SetVars>) {
        return &schema.world_vars;
    } else if constexpr (std::is_same_v<T, Join>) {
        return &schema.join_data;
    } else if constexpr (std::is_same_v<T, Action>) {
        const auto action = std::ranges::find(schema.actions, owner.name, &ActionDeclaration::name);
        return action == schema.actions.end() ? nullptr : &action->args;
    } else {
        return nullptr;
    }
}

// Reads the keys of `out` from an object that may hold others too.
template <internal::Described T>
void read_keys(ObjectReader& object, T& out) {
    const auto read_field = [&]<class Member>(const Field& field, Member& value) {
        if constexpr (internal::Described<Member>) {
            if (field.presence == Presence::flattened) return object.flattened(value);
        }
        const bool is_required = field.presence == Presence::required;
        const Tree* tree = is_required ? object.take_required(field.name) : object.take(field.name);
        if (tree == nullptr) return;
        ReadOptions options = object.options();
        options.range = field.range;
        options.declared = options.game ? declared_for(out, options.game->schema()) : nullptr;
        object.note(field.name, read(*tree, value, options));
    };
    Describe<T>::fields(read_field, out);
}

template <class... Alternatives>
void read_keys(ObjectReader& object, std::variant<Alternatives...>& out) {
    using Variant = std::variant<Alternatives...>;
    constexpr std::string_view key = internal::Choice<Variant>::key;
    constexpr auto& names = internal::choice_names<Variant>;
    const Tree* name = object.take(key);
    if (name == nullptr) return object.note(key, Error{"missing; expected " + one_of(names)});
    const Result<std::size_t> index = read_name(*name, names);
    if (!index) return object.note(key, index.error());
    const auto read_if_named = [&]<class Alternative>(std::type_identity<Alternative>) {
        if (Describe<Alternative>::name != names[*index]) return;
        object.flattened(out.template emplace<Alternative>());
    };
    (read_if_named(std::type_identity<Alternatives>{}), ...);
}

void read_keys(ObjectReader& object, Scene& out) {
    // The game types the variables, so it is looked up before them.
    if (const Games* known = object.options().games) {
        const auto read_early = [&](std::string_view key, auto& value) {
            if (const Tree* tree = member(object.tree(), key)) object.note(key, read(*tree, value));
        };
        read_early("game", out.game);
        read_early("game_version", out.game_version);
        const Result<const Game*> game = internal::find_scene_game(*known, out);
        if (!game) return object.note(game.error().place.substr(1), Error{game.error().message});
        object.set_game(**game);
    }
    read_keys<Scene>(object, out);
    std::string for_editors;
    object.optional("$schema", for_editors);
}

// A state has null where it lacks a variable of its template.
void read_keys(ObjectReader& object, Actor& out) {
    read_keys<Actor>(object, out);
    for (const Values::Entry& entry : Values{out.vars}) {
        if (entry.value.empty()) out.vars.erase(entry.name.view());
    }
}

void read_keys(ObjectReader& object, Ray& out) {
    internal::RayQuery ray;
    read_keys(object, ray);
    out = {ray.origin, ray.direction.value, ray.max_distance.value};
}

// No scale follows, so the limits on scaled sizes apply at once.
void read_keys(ObjectReader& object, PlacedShape& out) {
    read_keys<PlacedShape>(object, out);
    if (!object.status()) return;
    const Tree& shape = *member(object.tree(), "shape");
    const auto check_size = [&]<class Size>(const Field& field, Size& size) {
        const auto range = internal::between(field.range.min == 0 ? Fixed{0} : size_min, size_max);
        const Status status = read(*member(shape, field.name), size, {.range = range});
        if (!status) object.note("shape", status.error().within(pointer_to(field.name)));
    };
    std::visit([&]<class Kind>(Kind& kind) { Describe<Kind>::fields(check_size, kind); },
               out.shape);
}

void read_keys(ObjectReader& object, FullReport& out) {
    Hash hash;
    object.flattened(out.report);
    object.required("hash", hash);
    object.optional("actors", out.actors);
    object.optional("frame", out.frame);
    object.optional("world", out.world);
    out.hash = hash.value;
}

template <class T>
void read_one_or_more(ObjectReader& object, std::string_view key, std::vector<T>& out) {
    const Tree* tree = object.take(key);
    if (tree == nullptr) return;
    if (!tree->is_array()) return object.note(key, read(*tree, out.emplace_back()));
    object.note(key, tree->empty() ? expected("at least one item", *tree) : read(*tree, out));
}

void read_keys(ObjectReader& object, EventFilter& out) {
    read_one_or_more(object, "type", out.types);
    for (const Text& type : out.types) {
        const auto index = read_name(Tree(type.view()), internal::choice_names<Event>);
        if (!index) object.note("type", index.error());
    }
    read_one_or_more(object, "channel", out.channels);
    read_one_or_more(object, "actor", out.actors);
    read_one_or_more(object, "name", out.names);
    if (const Tree* tree = object.take("pair")) {
        std::vector<ActorId> ids;
        object.note("pair", tree->size() == 2 ? read(*tree, ids) : expected("two ids", *tree));
        if (ids.size() == 2) out.pair = {ids[0], ids[1]};
    }
}

template <class T>
Status read_whole_number(const Tree& tree, T& out, internal::Range range) {
    using Limits =
        std::numeric_limits<typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>,
                                                        std::type_identity<T>>::type>;
    const detail::Wide max = range.max == INT64_MAX ? Limits::max() : detail::Wide{range.max};
    const auto number = read_integer(tree, std::max<detail::Wide>(range.min, Limits::min()),
                                     std::min<detail::Wide>(max, Limits::max()));
    if (!number) return number.error();
    out = static_cast<T>(*number);
    return {};
}

bool is_unknown_event(const Tree& event) {
    const Tree* type = member(event, internal::Choice<Event>::key);
    return type != nullptr && !read_name(*type, internal::choice_names<Event>);
}

template <class T>
Status read_list(const Tree& tree, std::vector<T>& out, const ReadOptions& options) {
    if (!tree.is_array()) return expected("a list", tree);
    // These take a hundred times the memory of their shortest text, so they are counted first.
    if (std::is_same_v<T, ActorPatch> && tree.size() > actors_max) {
        return Error{internal::over_limit(actors_max, "actors")};
    }
    if (std::is_same_v<T, Command> && tree.size() > commands_max) {
        return Error{internal::over_limit(commands_max, "commands in one tick")};
    }
    out.clear();
    if (std::is_same_v<T, ActorPatch> || std::is_same_v<T, Command>) out.reserve(tree.size());
    for (std::size_t i = 0; i < tree.size(); ++i) {
        if (std::is_same_v<T, Event> && options.lenient && is_unknown_event(tree[i])) continue;
        const Status status = read(tree[i], out.emplace_back(), options);
        if (!status) return status.error().within(internal::step_to(i));
    }
    return {};
}

// The tree's keys are sorted as the map's are, so each entry is appended.
template <class T>
Status read_map(const Tree& tree, NameMap<T>& out, const ReadOptions& options) {
    if (!tree.is_object()) return expected("an object", tree);
    if (std::is_same_v<T, ActorPatch> && tree.size() > templates_max) {
        return Error{internal::over_limit(templates_max, "templates")};
    }
    for (const auto& [name, item] : tree.get_ref<const Tree::object_t&>()) {
        T value{};
        const Status status = read(item, value, options);
        if (!status) return status.error().within(pointer_to(name));
        out.set(name, std::move(value));
    }
    return {};
}

template <class Patch>
Status read_optional(const Tree& tree, ComponentPatch<Patch>& out, const ReadOptions& options) {
    if (!tree.is_null()) return read(tree, *std::get_if<Patch>(&out.emplace(Patch{})), options);
    out = Removed{};
    return {};
}

template <class T>
Status read_optional(const Tree& tree, std::optional<T>& out, const ReadOptions& options) {
    constexpr bool is_component =
        std::is_same_v<T, Point> || std::is_same_v<T, Body> || std::is_same_v<T, Collider2d>;
    if (is_component && tree.is_null()) return {};
    return read(tree, out.emplace(), options);
}

}  // namespace

template <class T>
void ObjectReader::flattened(T& out) {
    read_keys(*this, out);
}

template <class T>
Status read(const Tree& tree, T& out, const ReadOptions& options) {
    if constexpr (requires { read_scalar(tree, out, options); }) {
        return read_scalar(tree, out, options);
    } else if constexpr (internal::Named<T>) {
        const Result<std::size_t> index = read_name(tree, internal::Names<T>::names);
        if (!index) return index.error();
        out = static_cast<T>(*index);
        return {};
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return read_whole_number(tree, out, options.range);
    } else if constexpr (is_a<T, std::optional>) {
        return read_optional(tree, out, options);
    } else if constexpr (is_a<T, std::vector>) {
        return read_list(tree, out, options);
    } else if constexpr (is_a<T, NameMap>) {
        return read_map(tree, out, options);
    } else {
        ObjectReader object{tree, options};
        object.flattened(out);
        Status status = object.finish();
        if constexpr (std::is_same_v<T, Scene>) {
            if (status) status = check_spellings(out);
        }
        return status;
    }
}

template Status read(const Tree&, bool&, const ReadOptions&);
template Status read(const Tree&, std::int32_t&, const ReadOptions&);
template Status read(const Tree&, std::int64_t&, const ReadOptions&);
template Status read(const Tree&, std::uint16_t&, const ReadOptions&);
template Status read(const Tree&, std::uint32_t&, const ReadOptions&);
template Status read(const Tree&, std::uint64_t&, const ReadOptions&);
template Status read(const Tree&, ActorId&, const ReadOptions&);
template Status read(const Tree&, std::string&, const ReadOptions&);
template Status read(const Tree&, Text&, const ReadOptions&);
template Status read(const Tree&, Hash&, const ReadOptions&);
template Status read(const Tree&, Fixed&, const ReadOptions&);
template Status read(const Tree&, MaxDistance&, const ReadOptions&);
template Status read(const Tree&, Vec3&, const ReadOptions&);
template Status read(const Tree&, Direction&, const ReadOptions&);
template Status read(const Tree&, Quat&, const ReadOptions&);
template Status read(const Tree&, Axes&, const ReadOptions&);
template Status read(const Tree&, Value&, const ReadOptions&);
template Status read(const Tree&, Values&, const ReadOptions&);
template Status read(const Tree&, Scene&, const ReadOptions&);
template Status read(const Tree&, Actor&, const ReadOptions&);
template Status read(const Tree&, ActorPatch&, const ReadOptions&);
template Status read(const Tree&, Frame&, const ReadOptions&);
template Status read(const Tree&, Command&, const ReadOptions&);
template Status read(const Tree&, Input&, const ReadOptions&);
template Status read(const Tree&, Join&, const ReadOptions&);
template Status read(const Tree&, FullReport&, const ReadOptions&);
template Status read(const Tree&, EventFilter&, const ReadOptions&);
template Status read(const Tree&, QueryFilter&, const ReadOptions&);
template Status read(const Tree&, Ray&, const ReadOptions&);
template Status read(const Tree&, Shape&, const ReadOptions&);
template Status read(const Tree&, PlacedShape&, const ReadOptions&);
template Status read(const Tree&, Camera&, const ReadOptions&);
template Status read(const Tree&, Solids&, const ReadOptions&);
template Status read(const Tree&, std::vector<std::string>&, const ReadOptions&);
template Status read(const Tree&, std::vector<Text>&, const ReadOptions&);
template Status read(const Tree&, std::vector<ActorId>&, const ReadOptions&);
template Status read(const Tree&, std::vector<Actor>&, const ReadOptions&);
template Status read(const Tree&, std::vector<Action>&, const ReadOptions&);
template Status read(const Tree&, std::vector<Command>&, const ReadOptions&);
template Status read(const Tree&, std::vector<Event>&, const ReadOptions&);
template Status read(const Tree&, std::vector<Pair>&, const ReadOptions&);
template Status read(const Tree&, std::vector<RayHit>&, const ReadOptions&);
template Status read(const Tree&, std::vector<ShapeHit>&, const ReadOptions&);
template Status read(const Tree&, std::vector<PairExplanation>&, const ReadOptions&);
template Status read(const Tree&, std::vector<Difference>&, const ReadOptions&);

template void ObjectReader::flattened(QueryFilter&);
template void ObjectReader::flattened(Ray&);
template void ObjectReader::flattened(PlacedShape&);
template void ObjectReader::flattened(FullReport&);

}  // namespace bitstep::json
