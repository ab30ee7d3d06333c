// Writing every described type, by a walk over its description.
#include <array>
#include <span>
#include <type_traits>
#include <variant>

#include "bitstep/internal/frame_fields.hpp"
#include "bitstep/internal/json_writer.hpp"
#include "bitstep/internal/list_items.hpp"
#include "bitstep/internal/scene_fields.hpp"
#include "bitstep/internal/utf8.hpp"
#include "decimal.hpp"
#include "query_fields.hpp"

namespace bitstep::json {
namespace {

std::array<char, 16> hex_digits(std::uint64_t number) {
    std::array<char, 16> digits{};
    for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit, number >>= 4) {
        *digit = "0123456789abcdef"[number & 15];
    }
    return digits;
}

void put_scalar(Writer& out, const Text& text) {
    out.value(text.view());
}

void put_scalar(Writer& out, const Hash& hash) {
    const std::array digits = hex_digits(hash.value);
    out.value(std::string_view{digits.data(), digits.size()});
}

void put_scalar(Writer& out, const Fixed& number) {
    const Decimal decimal{number.raw(), Fixed::fraction_bits};
    decimal.survives_double() ? out.raw(decimal.text()) : out.value(decimal.text());
}

void put_scalar(Writer& out, const MaxDistance& reach) {
    put_scalar(out, reach.value);
}

void put_scalar(Writer& out, const Vec3& vector) {
    out.value(std::array{vector.x, vector.y, vector.z});
}

// As raw fixed-point values, because rounded decimals would change the direction.
void put_scalar(Writer& out, const Direction& direction) {
    out.begin_array();
    for (const Fixed part : {direction.value.x, direction.value.y, direction.value.z}) {
        out.raw(std::to_string(part.raw()));
    }
    out.end_array();
}

void put_scalar(Writer& out, const Quat& rotation) {
    out.begin_array();
    for (const std::int32_t part : rotation.raw())
        out.raw(Decimal{part, Quat::fraction_bits}.text());
    out.end_array();
}

void put_scalar(Writer& out, const std::monostate& /*nothing*/) {
    out.null();
}

void put_scalar(Writer& out, const Removed& /*removed*/) {
    out.null();
}

void put_scalar(Writer& out, const Value& value) {
    if (value.is_list()) return static_cast<void>(out.value(internal::items_of(value)));
    std::visit([&out](const auto& content) { out.value(content); }, value.content());
}

// Only for the exact type: much converts to `Fixed` and to `Value`.
template <class T>
concept Scalar = requires { static_cast<void (*)(Writer&, const T&)>(put_scalar); };

template <class T>
void put_field(Writer& out, std::string_view name, const T& value) {
    if constexpr (internal::is_a<T, std::optional>) {
        if (value) out.field(name, *value);
    } else if constexpr (std::is_same_v<T, Glyph>) {
        out.field(name, internal::to_utf8({&value, 1}));
    } else if constexpr (std::is_same_v<T, Axes>) {
        // The first two are a stick, which is always written whole.
        std::span<const Fixed> used = value;
        while (used.size() > 2 && used.back() == 0) used = used.first(used.size() - 1);
        out.field(name, used);
    } else {
        out.field(name, value);
    }
}

template <internal::Described T>
void put_keys(Writer& out, const T& object) {
    const auto put = [&out]<class Member>(const internal::Field& field, const Member& value,
                                          const Member& at_default) {
        if constexpr (internal::Described<Member>) {
            if (field.presence == internal::Presence::flattened) return put_keys(out, value);
        }
        if (field.presence == internal::Presence::optional && value == at_default) return;
        put_field(out, field.name, value);
    };
    internal::Describe<T>::fields(put, object, internal::defaults<T>());
}

template <class... Alternatives>
void put_keys(Writer& out, const std::variant<Alternatives...>& choice) {
    using Variant = std::variant<Alternatives...>;
    out.field(internal::Choice<Variant>::key, internal::choice_names<Variant>[choice.index()]);
    std::visit([&out](const auto& chosen) { put_keys(out, chosen); }, choice);
}

template <class T>
void put_keys(Writer& out, const NameMap<T>& map) {
    for (const auto& entry : map) out.field(entry.name.view(), entry.value);
}

void put_keys(Writer& out, const Ray& ray) {
    put_keys(out, internal::RayQuery{ray.origin, {ray.direction}, {ray.max_distance}});
}

void put_keys(Writer& out, const EventFilter& filter) {
    if (!filter.types.empty()) out.field("type", filter.types);
    if (!filter.channels.empty()) out.field("channel", filter.channels);
    if (!filter.actors.empty()) out.field("actor", filter.actors);
    if (!filter.names.empty()) out.field("name", filter.names);
    put_field(out, "pair", filter.pair);
}

template <class T>
inline constexpr bool is_patch_or_removal = false;
template <class Patch>
inline constexpr bool is_patch_or_removal<std::variant<Patch, Removed>> = true;

// A state is pasted on top of its template, so it must also spell out where it has gone back to a
// default, or has lost a component or a variable.
void put_state(Writer& out, Actor actor, const ActorPatch* base) {
    if (base == nullptr) return static_cast<void>(out.value(actor));
    for (const Values::Entry& entry : base->vars) {
        if (actor.vars.find(entry.name.view()) == nullptr) actor.vars.set(entry.name, {});
    }
    const auto put_undoing = [&out]<class Member, class Given>(
                                 const internal::Field& field, const Member& value,
                                 const Member& at_default, const Given& given) {
        const bool is_left_out =
            field.presence == internal::Presence::optional && value == at_default;
        if (!is_left_out || given == Given{}) return;
        if constexpr (internal::is_a<Member, std::optional>) {
            out.key(field.name).null();
        } else {
            put_field(out, field.name, value);
        }
    };
    out.begin_object().flattened(actor);
    internal::Describe<Actor>::fields(put_undoing, actor, internal::defaults<Actor>(), *base);
    out.end_object();
}

void put_events(Writer& out, const std::vector<Event>& events, const ReportOptions& options) {
    out.begin_array();
    if (options.events) {
        for (const Event& event : events) {
            if (options.filter == nullptr || options.filter->matches(event)) out.value(event);
        }
    }
    out.end_array();
}

}  // namespace

template <class T>
Writer& Writer::flattened(const T& item) {
    put_keys(*this, item);
    return *this;
}

template <class T>
Writer& Writer::typed(const T& item) {
    if constexpr (Scalar<T>) {
        put_scalar(*this, item);
    } else if constexpr (internal::Named<T>) {
        value(internal::name_of(item));
    } else if constexpr (std::is_enum_v<T>) {
        value(static_cast<std::underlying_type_t<T>>(item));
    } else if constexpr (is_patch_or_removal<T>) {
        std::visit([this](const auto& change) { this->value(change); }, item);
    } else {
        begin_object().flattened(item).end_object();
    }
    return *this;
}

Writer& Writer::actors_of(const World& world) {
    key("actors").begin_array();
    for (const ActorId id : world.actors()) {
        const Text kind = world.kind(id);
        put_state(*this, *world.actor(id), kind.empty() ? nullptr : world.template_of(kind));
    }
    return end_array();
}

void write_report(std::string& out, const Report& report, std::uint64_t hash,
                  const ReportOptions& options) {
    Writer writer{out};
    writer.begin_object();
    if (!options.world.empty()) writer.field("world", options.world);
    const auto put = [&]<class Member>(const internal::Field& field, const Member& value,
                                       const Member& at_default) {
        if constexpr (std::is_same_v<Member, std::vector<Event>>) {
            // Before the events, which can be long, so that a line's start shows it.
            writer.field("hash", Hash{hash});
            put_events(writer.key(field.name), value, options);
        } else if (field.presence != internal::Presence::optional || value != at_default) {
            put_field(writer, field.name, value);
        }
    };
    internal::Describe<Report>::fields(put, report, internal::defaults<Report>());
    if (options.actors != nullptr) writer.actors_of(*options.actors);
    if (options.frame != nullptr) writer.field("frame", *options.frame);
    writer.end_object();
}

std::string hash_text(std::uint64_t hash) {
    const std::array digits = hex_digits(hash);
    return {digits.data(), digits.size()};
}

template Writer& Writer::typed(const ActorId&);
template Writer& Writer::typed(const Text&);
template Writer& Writer::typed(const Hash&);
template Writer& Writer::typed(const Fixed&);
template Writer& Writer::typed(const MaxDistance&);
template Writer& Writer::typed(const Vec3&);
template Writer& Writer::typed(const Direction&);
template Writer& Writer::typed(const Quat&);
template Writer& Writer::typed(const Value&);
template Writer& Writer::typed(const Values&);
template Writer& Writer::typed(const Response&);
template Writer& Writer::typed(const Scene&);
template Writer& Writer::typed(const Solids&);
template Writer& Writer::typed(const Actor&);
template Writer& Writer::typed(const ActorPatch&);
template Writer& Writer::typed(const Collider&);
template Writer& Writer::typed(const Point&);
template Writer& Writer::typed(const Body&);
template Writer& Writer::typed(const Collider2d&);
template Writer& Writer::typed(const Frame&);
template Writer& Writer::typed(const Command&);
template Writer& Writer::typed(const Input&);
template Writer& Writer::typed(const Action&);
template Writer& Writer::typed(const Join&);
template Writer& Writer::typed(const Leave&);
template Writer& Writer::typed(const Event&);
template Writer& Writer::typed(const Pair&);
template Writer& Writer::typed(const Manifold&);
template Writer& Writer::typed(const EventFilter&);
template Writer& Writer::typed(const QueryFilter&);
template Writer& Writer::typed(const Ray&);
template Writer& Writer::typed(const Shape&);
template Writer& Writer::typed(const PlacedShape&);
template Writer& Writer::typed(const Camera&);
template Writer& Writer::typed(const RayHit&);
template Writer& Writer::typed(const ShapeHit&);
template Writer& Writer::typed(const PairExplanation&);
template Writer& Writer::typed(const Difference&);

template Writer& Writer::flattened(const QueryFilter&);
template Writer& Writer::flattened(const Ray&);
template Writer& Writer::flattened(const PlacedShape&);
template Writer& Writer::flattened(const Input&);

}  // namespace bitstep::json
