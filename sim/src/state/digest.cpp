#include "state/digest.hpp"

namespace bitstep {

using GlobalFields = internal::Describe<Globals>;

template <class Write>
std::uint64_t Digester::digest(ActorId owner, Write write) {
    bytes_.clear();
    bytes_.u32(number(owner));
    write(internal::FieldEncoder{bytes_});
    return bytes_.size() == sizeof owner ? 0 : internal::checksum(bytes_.view());
}

template <class Item>
std::uint64_t Digester::of_item(const internal::Field& list, const Item& item) {
    return digest(ActorId::none, [&](auto /*encoder*/) {
        bytes_.varint(list.tag);
        internal::encode(bytes_, item);
    });
}

std::uint64_t Digester::of(const Actor& actor, FieldGroup group) {
    if (group == FieldGroup::pose) return of_pose(actor);
    return digest(actor.id, [&](auto encoder) {
        visit_group(group, encoder, actor, internal::defaults<Actor>());
    });
}

[[gnu::flatten]] std::uint64_t Digester::of_pose(const Actor& actor) {
    return digest(actor.id, [&](auto encoder) {
        internal::Describe<Actor>::pose(encoder, actor, internal::defaults<Actor>());
    });
}

std::uint64_t Digester::of(const Setup& setup) {
    return digest(ActorId::none, [&](auto encoder) {
        GlobalFields::setup(encoder, setup, internal::defaults<Setup>());
    });
}

std::uint64_t Digester::of(const MatchState& match) {
    return digest(ActorId::none, [&](auto encoder) {
        GlobalFields::match(encoder, match, internal::defaults<MatchState>());
    });
}

std::uint64_t Digester::of(const SeatState& seat) {
    return of_item(GlobalFields::seats, seat);
}

std::uint64_t Digester::of(const PendingTimer& timer) {
    return of_item(GlobalFields::timers, timer);
}

std::uint64_t Digester::of(const Pair& overlap) {
    return of_item(GlobalFields::overlaps, overlap);
}

// A row does not contain its own position, so the digest includes `y`.
std::uint64_t Digester::of_row(std::size_t y, const Text& row) {
    return digest(ActorId::none, [&](auto /*encoder*/) {
        bytes_.varint(GlobalFields::map.tag);
        bytes_.varint(y);
        internal::encode(bytes_, row);
    });
}

std::uint64_t Digester::of(const Globals& globals) {
    std::uint64_t sum = of(static_cast<const Setup&>(globals));
    sum += of(static_cast<const MatchState&>(globals));
    const auto add_items = [&]<class Item>(const internal::Field& /*list*/,
                                           const std::vector<Item>& items) {
        for (std::size_t i = 0; i < items.size(); ++i) {
            if constexpr (std::is_same_v<Item, Text>) {
                sum += of_row(i, items[i]);
            } else {
                sum += of(items[i]);
            }
        }
    };
    GlobalFields::lists(add_items, globals);
    return sum;
}

std::uint64_t Digester::world_hash(const WorldCounters& counters, std::uint64_t digest_sum) {
    return digest(ActorId::none, [&](auto encoder) {
        GlobalFields::counters(encoder, counters, internal::defaults<WorldCounters>());
        bytes_.u8(internal::end_of_fields);
        bytes_.u64(digest_sum);
    });
}

}  // namespace bitstep
