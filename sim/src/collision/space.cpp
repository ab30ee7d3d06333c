// How a space stores its actors and colliders.
#include "collision/space.hpp"

#include <utility>

#include "collision/placement.hpp"

namespace bitstep {

void Space::add(Slot slot, ActorId id, const Vec3& position, const Quat& rotation,
                const Vec3& scale) {
    if (slot >= poses_.size()) poses_.resize(slot + 1);
    poses_[slot] = {position, rotation, id};
    set_scale(slot, scale);
}

void Space::remove(Slot slot) {
    drop_parts(slot);
    poses_[slot] = {};
}

void Space::retire(Slot slot) {
    for (const ColliderId id : parts_of(slot)) {
        if (takes_part(slot, id)) broad_phase_.leave(id);
    }
    poses_[slot].is_retired = true;
    poses_[slot].is_plain = false;
}

void Space::set_scale(Slot slot, const Vec3& scale) {
    if (scale == this->scale(slot)) return;
    if (slot >= scales_.size()) scales_.resize(slot + 1, {1, 1, 1});
    scales_[slot] = scale;
    poses_[slot].is_rescaled = true;
    note_change(slot);
}

void Space::set_pose(Slot slot, const Vec3& position, const Quat& rotation) {
    Pose& pose = poses_[slot];
    const bool turns = rotation != pose.rotation;
    if (!turns && position == pose.position) return;
    pose.position = position;
    pose.rotation = rotation;
    if (turns || !pose.is_plain) return note_change(slot);
    broad_phase_.move(pose.parts, raw_of(position));
}

void Space::note_change(Slot slot) {
    if (!std::exchange(poses_[slot].is_changed, true)) changed_.push_back(slot);
}

Collider Space::collider(Slot slot, std::uint32_t index) const {
    const Part& part = parts_[parts_of(slot)[index]];
    const Mount mount = part.mount == no_mount ? Mount{} : mounts_[part.mount];
    return {.shape = part.shape,
            .offset = mount.offset,
            .rotation = mount.rotation,
            .enabled = part.enabled,
            .name = mount.name,
            .channel = filters_.channel_name(filters_[part.filter].channel),
            .responses = filters_.responses(part.filter)};
}

PlacedShape Space::placed(Slot slot, std::uint32_t index) const {
    const Pose& pose = poses_[slot];
    const Part& part = parts_[parts_of(slot)[index]];
    PlacedShape shape{scaled_shape(part.shape, scale(slot)), pose.position, pose.rotation};
    if (part.mount != no_mount) {
        const Mount& mount = mounts_[part.mount];
        shape.position += placed_offset(mount.offset, scale(slot), pose.rotation);
        if (mount.rotation != Quat{}) shape.rotation = pose.rotation * mount.rotation;
    }
    return shape;
}

bool Space::set_colliders(Slot slot, std::span<const Collider> colliders) {
    replaced_filters_.clear();
    for (const ColliderId id : parts_of(slot)) replaced_filters_.push_back(parts_[id].filter);
    if (!filters_.has_room(replaced_filters_, colliders)) return false;

    drop_parts(slot);
    for (std::uint32_t index = 0; index < colliders.size(); ++index) {
        append_part(slot);
        fill_part(slot, index, colliders[index]);
    }
    return true;
}

bool Space::set_collider(Slot slot, std::uint32_t index, const Collider& collider) {
    if (index == collider_count(slot)) {
        if (!filters_.has_room({}, {&collider, 1})) return false;
        append_part(slot);
    } else {
        const ColliderId id = parts_of(slot)[index];
        if (!filters_.has_room({&parts_[id].filter, 1}, {&collider, 1})) return false;
        empty_part(slot, id);
    }
    fill_part(slot, index, collider);
    return true;
}

std::span<const Space::ColliderId> Space::parts_of(Slot slot) const {
    const Pose& pose = poses_[slot];
    if (pose.part_count > 1) return part_lists_[pose.parts];
    return {&pose.parts, pose.part_count};
}

bool Space::takes_part(Slot slot, ColliderId id) const {
    return parts_[id].enabled && !poses_[slot].is_retired;
}

Solid Space::solid_of(Slot slot, std::uint32_t index) const {
    return make_solid(placed(slot, index));
}

void Space::append_part(Slot slot) {
    const ColliderId id = parts_.add();
    Pose& pose = poses_[slot];
    if (pose.part_count == 0) {
        pose.parts = id;
    } else if (pose.part_count == 1) {
        pose.parts = part_lists_.add({pose.parts, id});
    } else {
        part_lists_[pose.parts].push_back(id);
    }
    ++pose.part_count;
}

void Space::drop_parts(Slot slot) {
    for (const ColliderId id : parts_of(slot)) {
        empty_part(slot, id);
        parts_.release(id);
    }
    Pose& pose = poses_[slot];
    if (pose.part_count > 1) part_lists_.release(pose.parts);
    pose.part_count = 0;
    pose.is_plain = false;
}

void Space::fill_part(Slot slot, std::uint32_t index, const Collider& collider) {
    const ColliderId id = parts_of(slot)[index];
    const Mount mount{collider.offset, collider.rotation, collider.name};
    const FilterId filter = filters_.acquire(collider);
    parts_[id] = {collider.shape, filter, mount == Mount{} ? no_mount : mounts_.add(mount),
                  collider.enabled};

    Pose& pose = poses_[slot];
    pose.is_plain = pose.part_count == 1 && takes_part(slot, id) && mount.offset == Vec3{} &&
                    mount.rotation == Quat{};
    if (!takes_part(slot, id)) return;
    const auto channel = static_cast<std::uint8_t>(filters_[filter].channel);
    broad_phase_.enter(id, {pose.id, index, filter, channel}, solid_of(slot, index));
}

void Space::empty_part(Slot slot, ColliderId id) {
    if (takes_part(slot, id)) broad_phase_.leave(id);
    const Part& part = parts_[id];
    filters_.release(part.filter);
    if (part.mount != no_mount) mounts_.release(part.mount);
}

}  // namespace bitstep
