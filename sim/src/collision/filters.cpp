#include "collision/filters.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>

#include "bitstep/result.hpp"

namespace bitstep {
namespace {

constexpr std::string_view any_channel = "*";

Response answer_to_unnamed(const Responses& responses) {
    const Response* answer = responses.find(any_channel);
    return answer != nullptr ? *answer : Response::ignore;
}

}  // namespace

Response answer_to(const Responses& responses, const Text& channel) {
    const Response* answer = responses.find(channel.view());
    return answer != nullptr ? *answer : answer_to_unnamed(responses);
}

bool FilterTable::KeyOrder::less(const Responses& a, const Responses& b) {
    return std::lexicographical_compare(
        a.begin(), a.end(), b.begin(), b.end(), [](const auto& left, const auto& right) {
            return std::tie(left.name, left.value) < std::tie(right.name, right.value);
        });
}

bool FilterTable::has_room(std::span<const FilterId> removed, std::span<const Collider> added) {
    if (channels_in_use_ + added.size() <= channels_max) return true;

    for (const FilterId id : removed) release(id);
    NameMap<bool> newcomers;
    const auto fits = [&] { return channels_in_use_ + newcomers.size() <= channels_max; };
    for (const Collider& collider : added) {
        const ChannelNumber* known = numbers_.find(collider.channel.view());
        if (known == nullptr || channels_[*known].users == 0) newcomers.set(collider.channel, true);
        if (!fits()) break;
    }
    const bool room = fits();
    for (const FilterId id : removed) count_user(id);
    return room;
}

FilterId FilterTable::acquire(const Collider& collider) {
    auto found = ids_.find(collider);
    if (found == ids_.end()) {
        if (ids_.size() > 2 * filters_in_use_ + 64) drop_unused_filters();
        const ChannelFilter filter = resolve(number_channel(collider.channel), collider.responses);
        const FilterId id = entries_.add({filter, collider.responses});
        found = ids_.emplace(Key{collider.channel, collider.responses}, id).first;
    }
    count_user(found->second);
    return found->second;
}

void FilterTable::count_user(FilterId id) {
    Entry& entry = entries_[id];
    if (entry.users++ > 0) return;
    ++filters_in_use_;
    if (channels_[entry.filter.channel].users++ == 0) ++channels_in_use_;
}

void FilterTable::release(FilterId id) {
    Entry& entry = entries_[id];
    if (--entry.users > 0) return;
    --filters_in_use_;
    if (--channels_[entry.filter.channel].users == 0) --channels_in_use_;
}

const ChannelFilter& FilterTable::for_query(const Text& channel, const Responses& responses) {
    if (!last_query_filter_ || last_query_.channel != channel ||
        last_query_.responses != responses) {
        last_query_.channel = channel;
        last_query_.responses = responses;
        const ChannelNumber* known = numbers_.find(channel.view());
        last_query_filter_ = resolve(known != nullptr ? *known : unnumbered_channel, responses);
    }
    return *last_query_filter_;
}

ChannelFilter FilterTable::resolve(ChannelNumber channel, const Responses& responses) const {
    ChannelFilter filter{.channel = channel};
    const Response unnamed = answer_to_unnamed(responses);
    filter.notices.fill(unnamed != Response::ignore);
    filter.blocks.fill(unnamed == Response::block);
    for (const auto& [name, answer] : responses) {
        if (const ChannelNumber* known = numbers_.find(name.view())) {
            filter.notices.set(*known, answer != Response::ignore);
            filter.blocks.set(*known, answer == Response::block);
        } else if (answer != Response::ignore) {
            filter.notices.set(unnumbered_channel, true);
        }
    }
    return filter;
}

ChannelNumber FilterTable::number_channel(const Text& name) {
    if (const ChannelNumber* known = numbers_.find(name.view())) return *known;

    auto place = channels_.end();
    if (channels_.size() < channels_max) {
        place = channels_.insert(place, {name});
    } else {
        place = std::find_if(channels_.begin(), channels_.end(),
                             [](const Channel& channel) { return channel.users == 0; });
        BITSTEP_ASSERT(place != channels_.end());
        drop_unused_filters();  // They may be on the channel that loses its number.
        numbers_.erase(place->name.view());
        place->name = name;
    }
    const auto channel = static_cast<ChannelNumber>(place - channels_.begin());
    numbers_.set(name, channel);
    resolve_again(channel);
    return channel;
}

/// Updates each filter for a number that has just been given to a channel.
void FilterTable::resolve_again(ChannelNumber channel) {
    for (const auto& [key, id] : ids_) {
        ChannelFilter& filter = entries_[id].filter;
        const ChannelSet before = filter.notices;
        // The channel that had this number now has none.
        if (before.has(channel)) filter.notices.set(unnumbered_channel, true);
        const Response answer = answer_to(key.responses, channel_name(channel));
        filter.notices.set(channel, answer != Response::ignore);
        filter.blocks.set(channel, answer == Response::block);
        ChannelSet either = before;
        either.add(filter.notices);
        if (either != before) ++revision_;
    }
    last_query_filter_.reset();
}

void FilterTable::drop_unused_filters() {
    std::erase_if(ids_, [this](const auto& item) {
        const bool unused = entries_[item.second].users == 0;
        if (unused) entries_.release(item.second);
        return unused;
    });
}

}  // namespace bitstep
