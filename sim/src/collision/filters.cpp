#include "collision/filters.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>

#include "bitstep/result.hpp"

namespace bitstep {
namespace {

constexpr std::string_view any_channel = "*";

Response default_response(const Responses& responses) {
    const Response* response = responses.find(any_channel);
    return response != nullptr ? *response : Response::ignore;
}

}  // namespace

Response response_in(const Responses& responses, const Text& channel) {
    const Response* response = responses.find(channel.view());
    return response != nullptr ? *response : default_response(responses);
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
    NameMap<bool> new_channels;
    const auto fits = [&] { return channels_in_use_ + new_channels.size() <= channels_max; };
    for (const Collider& collider : added) {
        const ChannelNumber* known = numbers_.find(collider.channel.view());
        if (known == nullptr || channels_[*known].users == 0)
            new_channels.set(collider.channel, true);
        if (!fits()) break;
    }
    const bool room = fits();
    for (const FilterId id : removed) add_reference(id);
    return room;
}

FilterId FilterTable::acquire(const Collider& collider) {
    auto found = ids_.find(collider);
    if (found == ids_.end()) {
        if (ids_.size() > 2 * filters_in_use_ + 64) drop_unused_filters();
        const ChannelFilter filter = resolve(number_channel(collider.channel), collider.responses);
        const FilterId id = entries_.add({filter, collider.responses});
        found = ids_.emplace(FilterKey{collider.channel, collider.responses}, id).first;
    }
    add_reference(found->second);
    return found->second;
}

void FilterTable::add_reference(FilterId id) {
    FilterEntry& entry = entries_[id];
    if (entry.users++ > 0) return;
    ++filters_in_use_;
    if (channels_[entry.filter.channel].users++ == 0) ++channels_in_use_;
}

void FilterTable::release(FilterId id) {
    FilterEntry& entry = entries_[id];
    BITSTEP_ASSERT(entry.users > 0);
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

ChannelSet FilterTable::channel_set(std::span<const Text> names) const {
    ChannelSet set;
    set.fill(names.empty());
    for (const Text& name : names) {
        if (name.view() == any_channel) set.fill(true);
        if (const ChannelNumber* known = numbers_.find(name.view())) set.set(*known, true);
    }
    return set;
}

ChannelFilter FilterTable::resolve(ChannelNumber channel, const Responses& responses) const {
    ChannelFilter filter{.channel = channel};
    const Response unnamed = default_response(responses);
    filter.responds_to.fill(unnamed != Response::ignore);
    filter.blocks.fill(unnamed == Response::block);
    for (const auto& [name, response] : responses) {
        if (const ChannelNumber* known = numbers_.find(name.view())) {
            filter.responds_to.set(*known, response != Response::ignore);
            filter.blocks.set(*known, response == Response::block);
        } else if (response != Response::ignore) {
            filter.responds_to.set(unnumbered_channel, true);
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
                             [](const NumberedChannel& channel) { return channel.users == 0; });
        BITSTEP_ASSERT(place != channels_.end());
        drop_unused_filters();  // Unused filters may refer to the number that is being reassigned.
        numbers_.erase(place->name.view());
        place->name = name;
    }
    const auto channel = static_cast<ChannelNumber>(place - channels_.begin());
    numbers_.set(name, channel);
    resolve_again(channel);
    return channel;
}

/// Updates every filter after a number has been assigned to a channel.
void FilterTable::resolve_again(ChannelNumber channel) {
    for (const auto& [key, id] : ids_) {
        ChannelFilter& filter = entries_[id].filter;
        const ChannelSet before = filter.responds_to;
        // The channel that had this number now has none.
        if (before.has(channel)) filter.responds_to.set(unnumbered_channel, true);
        const Response response = response_in(key.responses, channel_name(channel));
        filter.responds_to.set(channel, response != Response::ignore);
        filter.blocks.set(channel, response == Response::block);
        ChannelSet either = before;
        either.add(filter.responds_to);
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
