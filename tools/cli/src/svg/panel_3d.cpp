#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <variant>

#include "svg/panels.hpp"
#include "svg/projector.hpp"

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

/// Draws one collider in a projection.
class ProjectedWireframe {
public:
    ProjectedWireframe(const Wireframe& collider, const Projector& projector)
        : collider_(collider),
          projector_(projector),
          centre_(Vec3d::of(collider.shape.position)),
          basis_(Basis::of(collider.shape.rotation)) {
        static_assert(std::variant_size_v<Shape> == 3, "draw the new shape here");
        if (const auto* sphere = std::get_if<Sphere>(&collider.shape.shape))
            round_ = {sphere->radius, 0};
        if (const auto* capsule = std::get_if<Capsule>(&collider.shape.shape)) round_ = *capsule;
    }

    /// Its extent is empty if it is out of view.
    [[nodiscard]] ColliderDrawing draw(Pixel size) const {
        ColliderDrawing drawing;
        std::array<std::optional<Pixel>, 2> pen;
        for (const Segment& segment : collider_.segments) {
            const Vec3d from = Vec3d::of(segment.from);
            const Vec3d to = Vec3d::of(segment.to);
            const auto line = projector_.project(from, to);
            if (!line) continue;
            const auto& [start, end] = *line;
            const bool is_near = faces_eye((from + to) * 0.5);
            std::string& path = is_near ? drawing.near_lines : drawing.far_lines;
            path += pen[is_near ? 1 : 0] == start ? fmt::format(" {:.1f} {:.1f}", end.x, end.y)
                                                  : line_through(*line);
            pen[is_near ? 1 : 0] = end;
            drawing.bounds.add(start);
            drawing.bounds.add(end);
        }
        if (!drawing.bounds.empty()) drawing.outline = outline_of(silhouette(size));
        return drawing;
    }

private:
    [[nodiscard]] bool faces_eye(const Vec3d& point) const {
        Vec3d local = basis_.to_local(point - centre_);
        const Vec3d eye = basis_.to_local(projector_.toward_eye(point));
        if (round_) {
            local.y -= std::clamp(local.y, -to_double(round_->half_height),
                                  to_double(round_->half_height));
            return local.dot(eye) > 0;
        }
        // The middle of a box's edge is on two faces, and at 0 on the third axis.
        const Vec3d half = Vec3d::of(std::get<Box>(collider_.shape.shape).half_extents);
        const auto face_is_seen = [](double at, double size, double to_eye) {
            return std::abs(at) > size / 2 && at * to_eye > 0;
        };
        return face_is_seen(local.x, half.x, eye.x) || face_is_seen(local.y, half.y, eye.y) ||
               face_is_seen(local.z, half.z, eye.z);
    }

    // Nothing if it reaches behind the camera or far beyond the panel, where viewers draw badly.
    [[nodiscard]] std::vector<Pixel> silhouette(Pixel size) const {
        std::vector<Vec3d> points;
        if (round_) {
            for (const double end :
                 {-to_double(round_->half_height), to_double(round_->half_height)}) {
                const auto circle = projector_.sphere_silhouette(centre_ + basis_.axes[1] * end,
                                                                 to_double(round_->radius));
                if (circle.empty()) return {};
                points.insert(points.end(), circle.begin(), circle.end());
            }
        } else {
            for (const Segment& edge : collider_.segments) {
                points.insert(points.end(), {Vec3d::of(edge.from), Vec3d::of(edge.to)});
            }
        }
        std::vector<Pixel> pixels;
        for (const Vec3d& point : points) {
            const std::optional<Pixel> pixel = projector_.project(point);
            if (!pixel || std::hypot(pixel->x, pixel->y) > 10 * (size.x + size.y)) return {};
            pixels.push_back(*pixel);
        }
        return convex_hull(std::move(pixels));
    }

    const Wireframe& collider_;
    const Projector& projector_;
    Vec3d centre_;
    Basis basis_;
    std::optional<Capsule> round_;
};

struct ContactMark {
    Pair pair;
    Manifold manifold;
    bool blocks;
};

// It stops soon after `contacts_max`.
std::vector<ContactMark> contacts_of(const World& world, std::span<const Wireframe> colliders,
                                     const Report* report) {
    std::vector<ContactMark> contacts;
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

void draw_contacts(SvgWriter& writer, const Projector& projector,
                   std::span<const ContactMark> contacts) {
    for (const ContactMark& contact : contacts.first(std::min(contacts.size(), contacts_max))) {
        const Vec3d point = Vec3d::of(contact.manifold.point);
        const Vec3d tip = point + Vec3d::of(contact.manifold.normal) *
                                      (normal_pixels * projector.pixel_at(point));
        if (!projector.project(point, point)) continue;
        const auto arrow = projector.project(point, tip);
        const std::string_view colour = contact.blocks ? hit_colour : overlap_colour;
        if (arrow) writer.add_arrow(arrow->front(), arrow->back(), colour);
        writer.add_dot(
            *projector.project(point), colour,
            fmt::format("{} of actors {} and {}, depth {}", contact.blocks ? "hit" : "overlap",
                        number(contact.pair.a.actor), number(contact.pair.b.actor),
                        to_string(contact.manifold.depth)));
    }
    const auto hits = std::ranges::count(contacts, true, &ContactMark::blocks);
    const auto overlaps = std::ssize(contacts) - hits;
    if (hits > 0) writer.add_legend_entry(hit_colour, "hit and normal");
    if (overlaps > 0) writer.add_legend_entry(overlap_colour, "overlap and normal");
    if (contacts.size() > contacts_max)
        writer.add_legend_entry(
            plain_colour, fmt::format("only the first {} contacts are drawn", contacts_max), true);
}

std::map<Text, std::string> add_channel_legend(SvgWriter& writer,
                                               std::span<const Wireframe> colliders) {
    std::map<Text, std::size_t> counts;
    for (const Wireframe& each : colliders) ++counts[each.collider.channel];
    std::map<Text, std::string> colours;
    for (const auto& [channel, count] : counts) {
        const std::string colour = channel_colour(colours.size());
        colours[channel] = colour;
        writer.add_legend_entry(colour, fmt::format("{} ({})", channel.view(), count));
    }
    if (!std::ranges::all_of(colliders, &Wireframe::enabled))
        writer.add_legend_entry(plain_colour, "disabled", true);
    return colours;
}

}  // namespace

void draw_3d(SvgWriter& writer, Pixel size, const World& world, const std::optional<Camera>& camera,
             const Report* report) {
    const std::vector<Wireframe> colliders = wireframes(world);
    const Projector projector =
        camera ? Projector{*camera, size} : Projector::framing(colliders, size);
    const std::map<Text, std::string> colours = add_channel_legend(writer, colliders);
    std::vector<ColliderDrawing> all;
    for (const Wireframe& each : colliders) {
        ColliderDrawing drawing = ProjectedWireframe{each, projector}.draw(size);
        if (drawing.bounds.empty()) continue;
        const auto& [actor, index, channel] = each.collider;
        drawing.colour = colours.at(channel);
        drawing.title = fmt::format("{}, collider {}, channel {}", title_of(world, actor), index,
                                    channel.view());
        if (index == 0) drawing.label = world.name(actor).str();
        drawing.dashed = !each.enabled;
        drawing.tinted = each.enabled;
        all.push_back(std::move(drawing));
    }
    writer.add_colliders(std::move(all));
    draw_contacts(writer, projector, contacts_of(world, colliders, report));
}

}  // namespace bitstep::cli::svg
