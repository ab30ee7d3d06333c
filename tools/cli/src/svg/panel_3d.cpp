#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <variant>

#include "svg/lens.hpp"
#include "svg/panels.hpp"

namespace bitstep::cli::svg {

namespace {

constexpr double normal_pixels = 26;

std::string channel_colour(std::size_t index) {
    // None is red or white, which mark contacts.
    constexpr std::array palette{"#58a6ff", "#f2cc60", "#56d364", "#d2a8ff", "#ffa657",
                                 "#39c5cf", "#f778ba", "#8b9bb4", "#b5e853", "#c69c6d"};
    if (index < palette.size()) return palette[index];
    return fmt::format("hsl({},70%,{}%)", 25 + index * 191 % 311, 50 + index % 3 * 12);
}

// Andrew's monotone chain.
std::vector<Pixel> convex_hull(std::vector<Pixel> points) {
    std::ranges::sort(points, [](const Pixel& a, const Pixel& b) { return a < b; });
    std::vector<Pixel> hull;
    for (int half = 0; half < 2 && !points.empty(); ++half) {
        const std::size_t start = hull.size();
        for (const Pixel& c : points) {
            for (; hull.size() >= start + 2; hull.pop_back()) {
                const Pixel& a = hull[hull.size() - 2];
                const Pixel& b = hull.back();
                if ((b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) break;
            }
            hull.push_back(c);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull;
}

/// One collider through a lens.
class Sketch {
public:
    Sketch(const Wireframe& collider, const Lens& lens)
        : collider_(collider),
          lens_(lens),
          centre_(Real3::of(collider.shape.position)),
          basis_(Basis::of(collider.shape.rotation)) {
        static_assert(std::variant_size_v<Shape> == 3, "draw the new shape here");
        if (const auto* sphere = std::get_if<Sphere>(&collider.shape.shape))
            round_ = {sphere->radius, 0};
        if (const auto* capsule = std::get_if<Capsule>(&collider.shape.shape)) round_ = *capsule;
    }

    /// Its extent is empty if it is out of view.
    [[nodiscard]] Drawn draw(Pixel size) const {
        Drawn drawn;
        std::array<std::optional<Pixel>, 2> pen;
        for (const Segment& segment : collider_.segments) {
            const Real3 from = Real3::of(segment.from);
            const Real3 to = Real3::of(segment.to);
            const auto line = lens_.project(from, to);
            if (!line) continue;
            const auto& [start, end] = *line;
            const bool is_near = faces_eye((from + to) * 0.5);
            std::string& path = is_near ? drawn.near_lines : drawn.far_lines;
            path += pen[is_near ? 1 : 0] == start ? fmt::format(" {:.1f} {:.1f}", end.x, end.y)
                                                  : line_through(*line);
            pen[is_near ? 1 : 0] = end;
            drawn.extent.add(start);
            drawn.extent.add(end);
        }
        if (!drawn.extent.empty()) drawn.outline = outline_of(silhouette(size));
        return drawn;
    }

private:
    [[nodiscard]] bool faces_eye(const Real3& point) const {
        Real3 local = basis_.to_local(point - centre_);
        const Real3 eye = basis_.to_local(lens_.toward_eye(point));
        if (round_) {
            local.y -= std::clamp(local.y, -real(round_->half_height), real(round_->half_height));
            return local.dot(eye) > 0;
        }
        // The middle of a box's edge is on two faces, and at 0 on the third axis.
        const Real3 half = Real3::of(std::get<Box>(collider_.shape.shape).half_extents);
        const auto face_is_seen = [](double at, double size, double to_eye) {
            return std::abs(at) > size / 2 && at * to_eye > 0;
        };
        return face_is_seen(local.x, half.x, eye.x) || face_is_seen(local.y, half.y, eye.y) ||
               face_is_seen(local.z, half.z, eye.z);
    }

    // Nothing if it reaches behind the camera or far beyond the panel, where viewers draw badly.
    [[nodiscard]] std::vector<Pixel> silhouette(Pixel size) const {
        std::vector<Real3> points;
        if (round_) {
            for (const double end : {-real(round_->half_height), real(round_->half_height)}) {
                const auto rim = lens_.rim_of(centre_ + basis_.axes[1] * end, real(round_->radius));
                if (rim.empty()) return {};
                points.insert(points.end(), rim.begin(), rim.end());
            }
        } else {
            for (const Segment& edge : collider_.segments) {
                points.insert(points.end(), {Real3::of(edge.from), Real3::of(edge.to)});
            }
        }
        std::vector<Pixel> pixels;
        for (const Real3& point : points) {
            const std::optional<Pixel> pixel = lens_.project(point);
            if (!pixel || std::hypot(pixel->x, pixel->y) > 10 * (size.x + size.y)) return {};
            pixels.push_back(*pixel);
        }
        return convex_hull(std::move(pixels));
    }

    const Wireframe& collider_;
    const Lens& lens_;
    Real3 centre_;
    Basis basis_;
    std::optional<Capsule> round_;
};

struct Contact {
    Pair pair;
    Manifold manifold;
    bool blocks;
};

// It stops soon after `contacts_max`.
std::vector<Contact> contacts_of(const World& world, std::span<const Wireframe> colliders,
                                 const Report* report) {
    std::vector<Contact> contacts;
    for (const Event& event :
         report != nullptr ? std::span{report->events} : std::span<const Event>{}) {
        if (const Hit* hit = std::get_if<Hit>(&event))
            contacts.push_back({{hit->a, hit->b}, hit->manifold, true});
    }
    for (const Wireframe& each : colliders) {
        if (!each.enabled || contacts.size() > contacts_max) continue;
        const ColliderRef& a = each.collider;
        const QueryFilter filter{a.channel, world.collider(a.actor, a.collider)->responses};
        for (const ShapeHit& hit : world.query_shape(each.shape, filter)) {
            const bool blocks = hit.response == Response::block;
            if (hit.target.actor <= a.actor || (blocks && report != nullptr)) continue;
            contacts.push_back({{a, hit.target}, hit.manifold, blocks});
        }
    }
    return contacts;
}

void draw_contacts(Sheet& sheet, const Lens& lens, std::span<const Contact> contacts) {
    for (const Contact& contact : contacts.first(std::min(contacts.size(), contacts_max))) {
        const Real3 point = Real3::of(contact.manifold.point);
        const Real3 tip =
            point + Real3::of(contact.manifold.normal) * (normal_pixels * lens.pixel_at(point));
        if (!lens.project(point, point)) continue;
        const auto arrow = lens.project(point, tip);
        const std::string_view colour = contact.blocks ? hit_colour : overlap_colour;
        if (arrow) sheet.add_arrow(arrow->front(), arrow->back(), colour);
        sheet.add_dot(*lens.project(point), colour,
                      fmt::format("{} of actors {} and {}, depth {}",
                                  contact.blocks ? "hit" : "overlap", number(contact.pair.a.actor),
                                  number(contact.pair.b.actor), to_string(contact.manifold.depth)));
    }
    const auto hits = std::ranges::count(contacts, true, &Contact::blocks);
    const auto overlaps = std::ssize(contacts) - hits;
    if (hits > 0) sheet.add_key(hit_colour, "hit and normal");
    if (overlaps > 0) sheet.add_key(overlap_colour, "overlap and normal");
    if (contacts.size() > contacts_max)
        sheet.add_key(plain_colour,
                      fmt::format("only the first {} contacts are drawn", contacts_max), true);
}

std::map<Text, std::string> add_channel_keys(Sheet& sheet, std::span<const Wireframe> colliders) {
    std::map<Text, std::size_t> counts;
    for (const Wireframe& each : colliders) ++counts[each.collider.channel];
    std::map<Text, std::string> colours;
    for (const auto& [channel, count] : counts) {
        const std::string colour = channel_colour(colours.size());
        colours[channel] = colour;
        sheet.add_key(colour, fmt::format("{} ({})", channel.view(), count));
    }
    if (!std::ranges::all_of(colliders, &Wireframe::enabled))
        sheet.add_key(plain_colour, "disabled", true);
    return colours;
}

}  // namespace

void draw_3d(Sheet& sheet, Pixel size, const World& world, const std::optional<Camera>& camera,
             const Report* report) {
    const std::vector<Wireframe> colliders = wireframes(world);
    const Lens lens = camera ? Lens{*camera, size} : Lens::framing(colliders, size);
    const std::map<Text, std::string> colours = add_channel_keys(sheet, colliders);
    std::vector<Drawn> all;
    for (const Wireframe& each : colliders) {
        Drawn drawn = Sketch{each, lens}.draw(size);
        if (drawn.extent.empty()) continue;
        const auto& [actor, index, channel] = each.collider;
        drawn.colour = colours.at(channel);
        drawn.title = fmt::format("{}, collider {}, channel {}", title_of(world, actor), index,
                                  channel.view());
        if (index == 0) drawn.label = world.name(actor).str();
        drawn.dashed = !each.enabled;
        drawn.tinted = each.enabled;
        all.push_back(std::move(drawn));
    }
    sheet.add_colliders(std::move(all));
    draw_contacts(sheet, lens, contacts_of(world, colliders, report));
}

}  // namespace bitstep::cli::svg
