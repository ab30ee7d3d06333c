#include "collision/broad/sieve.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "cpu.hpp"
#include "prefetch.hpp"

namespace bitstep::broad {
namespace {

/// One bit a candidate. With no branch on a verdict, the loads of many overlap.
struct Verdicts {
    static constexpr std::size_t count_max = 64;
    std::uint64_t touching = 0;
    std::uint64_t stale = 0;

    void add(std::size_t first, const Verdicts& some) {
        touching |= some.touching << first;
        stale |= some.stale << first;
    }
};

/// What `may_touch` says of four candidates, and which of them have a stale collider.
inline Verdicts judge_four(const Candidate* pairs, const Proxy* proxies) {
    using Shorts [[gnu::vector_size(16)]] = std::uint16_t;
    using SignedShorts [[gnu::vector_size(16)]] = std::int16_t;
    // The difference of the centres, and the sums of the reaches and of the flags.
    const auto combine = [proxies](Lanes4& row, const Candidate& pair) {
        constexpr std::uint16_t minus = UINT16_MAX;
        Shorts a, b;
        std::memcpy(&a, &proxies[pair.a], sizeof a);
        std::memcpy(&b, &proxies[pair.b], sizeof b);
        row = reinterpret_cast<Lanes4>(a + b * Shorts{minus, minus, minus, 1, 1, 1, 1, 1});
    };
    Lanes4 within = {-1, -1, -1, -1};
    const auto keep_within = [&within](const Lanes4& offsets, const Lanes4& reaches) {
        const auto ahead = reinterpret_cast<SignedShorts>(offsets);
        const auto behind = reinterpret_cast<SignedShorts>(-reinterpret_cast<Shorts>(offsets));
        const auto distances = reinterpret_cast<Shorts>(ahead > behind ? ahead : behind);
        within &= reinterpret_cast<Lanes4>(distances <= reinterpret_cast<Shorts>(reaches));
    };
    // The two bytes that follow Z are flags, of which the second is `is_stale`.
    static_assert(offsetof(Proxy, is_stale) == 7);
    constexpr auto flags = std::bit_cast<std::int32_t>(std::array<std::int8_t, 4>{0, 0, -1, -1});
    constexpr auto stale = std::bit_cast<std::int32_t>(std::array<std::int8_t, 4>{0, 0, 0, -1});

    std::array<Lanes4, 4> rows;
    combine(rows[0], pairs[0]);
    combine(rows[1], pairs[1]);
    combine(rows[2], pairs[2]);
    combine(rows[3], pairs[3]);
    transpose(rows);
    const auto& [xy, z, reach_xy, reach_z] = rows;
    keep_within(xy, reach_xy);
    keep_within(z, reach_z | flags);
    const Lanes4 touching = within == -1;
    const Lanes4 is_stale = (z & stale) > 0;
    return {negative_lanes(touching), negative_lanes(is_stale)};
}

Verdicts judge(std::span<const Candidate> pairs, const Proxy* proxies) {
    Verdicts verdicts;
    std::size_t at = 0;
    for (; at + 4 <= pairs.size(); at += 4) {
        prefetch_ahead(pairs[at]);
        verdicts.add(at, judge_four(&pairs[at], proxies));
    }
    for (; at < pairs.size(); ++at) {
        const Proxy& a = proxies[pairs[at].a];
        const Proxy& b = proxies[pairs[at].b];
        verdicts.add(at, {may_touch(a, b), a.is_stale || b.is_stale});
    }
    return verdicts;
}

/// As many of the candidates from `first` as one `Verdicts` can hold.
std::span<Candidate> run_from(std::span<Candidate> candidates, std::size_t first) {
    const std::span rest = candidates.subspan(std::min(first, candidates.size()));
    return rest.first(std::min(rest.size(), Verdicts::count_max));
}

[[gnu::always_inline]] inline void prefetch_proxies(std::span<const Candidate> pairs,
                                                    std::span<const Proxy> proxies) {
    constexpr std::size_t proxies_in_cache = 16'384;
    if (proxies.size() <= proxies_in_cache) return;
#pragma GCC unroll 4
    for (const Candidate& pair : pairs) {
        prefetch(proxies[pair.a]);
        prefetch(proxies[pair.b]);
    }
}

bool is_divided(const Candidate& pair, std::span<const Proxy> proxies) {
    const Proxy& a = proxies[pair.a];
    const Proxy& b = proxies[pair.b];
    // Integers, so that there is no branch.
    return (int{pair.divider.parts(a, b)} & ~(int{a.has_turned} | int{b.has_turned})) != 0;
}

}  // namespace

Sieve::Sifted Sieve::sift(std::span<Candidate> candidates, std::span<const Proxy> proxies,
                          bool are_new) {
    Candidate** const near = near_.room_for(candidates.size());
    Candidate** const outdated = outdated_.room_for(candidates.size());
    const auto [near_count, outdated_count] = run_kernel([=] {
        std::size_t nears = 0;
        std::size_t drops = 0;
        for (std::size_t done = 0; done < candidates.size(); done += Verdicts::count_max) {
            prefetch_proxies(run_from(candidates, done + Verdicts::count_max), proxies);
            const std::span<Candidate> pairs = run_from(candidates, done);
            const Verdicts verdicts = judge(pairs, proxies.data());
            const std::uint64_t stale = are_new ? 0 : verdicts.stale;
            for_each_bit(verdicts.touching & ~stale, [&](unsigned bit) {
                near[nears] = &pairs[bit];
                nears += static_cast<std::size_t>(!is_divided(pairs[bit], proxies));
            });
            for_each_bit(stale, [&](unsigned bit) { outdated[drops++] = &pairs[bit]; });
        }
        return std::pair{nears, drops};
    });
    return {group({near, near_count}), {outdated, outdated_count}};
}

std::span<Candidate* const> Sieve::group(std::span<Candidate* const> near) {
    std::array<std::uint32_t, number_kinds(SolidKind::box, SolidKind::box) + 1> starts{};
    for (const Candidate* const pair : near) ++starts[pair->solid_kinds];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint32_t{0});
    Candidate** const grouped = grouped_.room_for(near.size());
    for (Candidate* const pair : near) grouped[starts[pair->solid_kinds]++] = pair;
    return {grouped, near.size()};
}

}  // namespace bitstep::broad
