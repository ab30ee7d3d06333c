// Builds a tree from the top down. A group of colliders is cut in the middle of whichever spreads
// most: their centres on one axis, or their sizes. The last keeps a floor apart from the pebbles.
#include <algorithm>
#include <array>

#include "collision/broad/tree.hpp"
#include "cpu.hpp"

namespace bitstep::broad {

struct Tree::Group {
    std::span<Item> items;

    /// Keeps one part and returns the other. Neither is empty.
    Group cut() {
        Lanes4 least, most;
        load(least, items[0].key);
        most = least;
        for (const Item& item : items) {
            Lanes4 key;
            load(key, item.key);
            least = key < least ? key : least;
            most = key > most ? key : most;
        }
        const Lanes4 spread = most - least;
        int widest = 0;
        for (int axis = 1; axis < 4; ++axis) widest = spread[axis] > spread[widest] ? axis : widest;

        const std::size_t kept = spread[widest] == 0
                                     ? items.size() / 2
                                     : move_to_front(widest, least[widest] + spread[widest] / 2);
        const Group rest{items.subspan(kept)};
        items = items.first(kept);
        return rest;
    }

    /// Partitions with no branch on the keys, which could not be predicted.
    std::size_t move_to_front(int axis, std::int32_t highest) const {
        std::size_t count = 0;
        for (Item& item : items) {
            const bool belongs = item.key[axis] <= highest;
            std::swap(item, items[count]);
            count += belongs ? 1 : 0;
        }
        return count;
    }
};

Tree::Item Tree::item_of(const Bounds& box, std::uint32_t id) {
    const auto centre = [&box](std::size_t axis) { return box.low[axis] + box.size(axis) / 2; };
    return {{centre(0), centre(1), centre(2), box.longest()}, id};
}

void Tree::build(std::span<const ColliderId> ids, const Catalog& catalog) {
    clear(ids.size());
    if (ids.empty()) return;
    places_.resize(catalog.members.size(), no_place);
    const std::span<Item> items{items_.room_for(ids.size()), ids.size()};
    std::transform(ids.begin(), ids.end(), items.begin(), [&catalog](ColliderId id) {
        Item item = item_of(catalog.bounds[id], id);
        if (!catalog.sleeves.empty()) item.key[3] = slant_of(catalog.sleeves[id]);
        return item;
    });
    root_ = build_node({items}, catalog);
    size_ = ids.size();
}

// Each cut halves a 31-bit spread or a count, which bounds the recursion.
NodeId Tree::build_node(const Group& all, const Catalog& catalog) {
    const NodeId id = nodes_.add();
    std::array<Group, lane_count> groups{all};
    std::size_t count = 1;
    while (count < lane_count) {
        Group& largest = *std::max_element(
            groups.begin(), groups.begin() + static_cast<std::ptrdiff_t>(count),
            [](const Group& a, const Group& b) { return a.items.size() < b.items.size(); });
        if (largest.items.size() <= lane_count) break;
        groups[count++] = run_kernel([&largest] { return largest.cut(); });
    }

    // A small group takes lanes of this node, while there are any to spare, instead of a node.
    std::size_t spare = lane_count - count;
    for (const Group& group : std::span{groups}.first(count)) {
        if (group.items.size() - 1 <= spare) {
            spare -= group.items.size() - 1;
            for (const Item& item : group.items) {
                attach(id, {catalog.bounds[item.id], item.id}, catalog);
            }
        } else {
            const NodeId child = build_node(group, catalog);
            attach(id, {nodes_[child].hull(), child, true}, catalog);
        }
    }
    return id;
}

/// Shares the children of a full node, and one more, between it and a new sibling.
void Tree::split_and_attach(NodeId full, const Child& child, const Catalog& catalog) {
    const Node old = nodes_[full];
    std::array<Child, lane_count + 1> children{};
    std::array<Item, lane_count + 1> items{};
    for (unsigned i = 0; i < children.size(); ++i) {
        children[i] = i < lane_count ? Child{old.bounds(i), old.ids[i], old.is_node(i)} : child;
        items[i] = item_of(children[i].bounds, i);
    }
    Group kept{items};
    Group given = kept.cut();
    // A node that stayed full would split again at once, and the tree would grow deep.
    constexpr std::size_t fewest = 3;
    const std::size_t count = std::clamp(kept.items.size(), fewest, items.size() - fewest);
    kept.items = std::span{items}.first(count);
    given.items = std::span{items}.subspan(count);

    const NodeId sibling = nodes_.add();
    nodes_[full] = {};
    nodes_[full].parent = old.parent;
    for (const Item& item : kept.items) attach(full, children[item.id], catalog);
    for (const Item& item : given.items) attach(sibling, children[item.id], catalog);

    if (full == root_) {
        root_ = nodes_.add();
        attach(root_, {nodes_[full].hull(), full, true}, catalog);
    } else {
        nodes_[node_of(old.parent)].set_bounds(lane_of(old.parent), nodes_[full].hull());
    }
    attach(node_of(nodes_[full].parent), {nodes_[sibling].hull(), sibling, true}, catalog);
}

}  // namespace bitstep::broad
