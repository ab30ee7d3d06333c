// The 3D pass and rays, beside other libraries.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <deque>
#include <map>
#include <utility>

#include "benchmark.hpp"
#include "scenes.hpp"
#include "staged_world.hpp"
#include "support/reference_geometry.hpp"

namespace bitstep::bench {
namespace {

constexpr double count_tolerance = 0.002;
constexpr double memory_target_mib = 80;

// A round is long enough to hold each library's occasional work, such as rebuilding its tree.
struct Plan {
    Stage (*scene)();
    int rounds;
    int ticks_per_round;
    /// Fewer for slow peers, which start later. Only a stage with no upheaval can skip ahead.
    int peer_ticks_per_round;
};

// One library's own copy of a scene.
struct Lane {
    Lane(const Entrant& entrant, Stage start)
        : name(entrant.name), stage(std::move(start)), library(entrant.load(stage)) {}

    std::string name;
    Stage stage;
    std::unique_ptr<Library> library;
};

struct Score {
    Costs ms;
    double count = 0;
    /// Ascending.
    std::vector<double> depth_errors;
};

Stage at_tick(Stage stage, int tick) {
    stage.skip(tick);
    return stage;
}

// Against slow, exact geometry, on the pairs that the library itself reported.
std::vector<double> sorted_depth_errors(const Stage& stage, const std::vector<Touch>& touches) {
    std::vector<double> errors;
    for (const Touch& touch : touches) {
        const double exact =
            reference::signed_depth(reference::ReferenceShape{stage.items[touch.a].placed},
                                    reference::ReferenceShape{stage.items[touch.b].placed});
        errors.push_back(std::abs(touch.depth - exact));
    }
    std::ranges::sort(errors);
    return errors;
}

std::string lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(letter));
    return text;
}

// Each library counts at its best setting.
class Scores {
public:
    explicit Scores(std::string counted) : counted_(std::move(counted)) {}

    void add(const std::string& name, const Score& score) {
        if (name == bitstep_entrant.name) {
            ours_ = score;
        } else if (!peers_.contains(name) || median(score.ms) < median(peers_[name].ms)) {
            peers_[name] = score;
        }
    }

    [[nodiscard]] Outcome outcome() const {
        Outcome outcome;
        list(outcome, "", ours_);
        if (peers_.empty()) return outcome;
        const auto& [name, fastest] = *std::ranges::min_element(
            peers_, {}, [](const auto& peer) { return median(peer.second.ms); });
        outcome.ratio = median_ratio(fastest.ms, ours_.ms);
        outcome.peer = name;
        outcome.figures.push_back({"peer_" + counted_, fastest.count});
        if (std::abs(fastest.count - ours_.count) > count_tolerance * ours_.count) {
            outcome.doubt = "the " + counted_ + " differ";
        }
        for (const auto& [peer, score] : peers_) list(outcome, lower_case(peer) + "_", score);
        return outcome;
    }

private:
    void list(Outcome& outcome, const std::string& prefix, const Score& score) const {
        outcome.figures.push_back({prefix + "ms", median(score.ms)});
        outcome.figures.push_back({prefix + counted_, score.count, !prefix.empty()});
        const std::vector<double>& errors = score.depth_errors;
        if (errors.empty()) return;
        outcome.figures.push_back({prefix + "error", errors.back(), true});
        outcome.figures.push_back({prefix + "error_p99", errors[errors.size() * 99 / 100], true});
    }

    std::string counted_;
    Score ours_;
    std::map<std::string, Score> peers_;
};

Outcome compare_passes(const Plan& plan, const Peers& peers) {
    const Stage scene = plan.scene();
    std::deque<Lane> lanes;
    std::vector<Round> contenders;
    const auto enter = [&](const Entrant& entrant, int ticks) {
        const int first_tick = compared_tick - (plan.rounds + 1) * ticks;
        Lane& lane = lanes.emplace_back(entrant, at_tick(scene, first_tick));
        contenders.push_back(pass_round(*lane.library, lane.stage, ticks));
    };
    for (const Entrant& peer : peers) enter(peer, plan.peer_ticks_per_round);
    enter(bitstep_entrant, plan.ticks_per_round);
    const std::vector<Costs> times = warm_contest(plan.rounds, contenders);

    Scores scores{"pairs"};
    for (std::size_t at = 0; at < lanes.size(); ++at) {
        const std::vector<Touch> touches = lanes[at].library->touches();
        scores.add(lanes[at].name, {times[at], static_cast<double>(touches.size()),
                                    sorted_depth_errors(lanes[at].stage, touches)});
    }
    return scores.outcome();
}

Outcome compare_rays(const Peers& peers) {
    const std::vector<Ray> rays = swarm_rays();
    const Stage scene = at_tick(swarm_10k(), compared_tick);
    std::deque<Lane> lanes;
    for (const Entrant& peer : peers) lanes.emplace_back(peer, scene);
    lanes.emplace_back(bitstep_entrant, scene);
    std::erase_if(lanes, [](Lane& lane) { return !lane.library->cast({}); });

    std::vector<std::size_t> hits(lanes.size());
    std::vector<Round> contenders;
    for (std::size_t at = 0; at < lanes.size(); ++at) {
        lanes[at].library->pass({});
        contenders.emplace_back(
            [&, at] { return cpu_ms([&] { hits[at] = *lanes[at].library->cast(rays); }); });
    }
    const std::vector<Costs> times = warm_contest(7, contenders);

    Scores scores{"hits"};
    for (std::size_t at = 0; at < lanes.size(); ++at) {
        scores.add(lanes[at].name, {times[at], static_cast<double>(hits[at])});
    }
    return scores.outcome();
}

// The peak is that of the whole process, which therefore keeps only what the world does not know.
Outcome measure_memory(const Peers& /*peers*/) {
    const double at_start = peak_mib();
    World world = idle_world();
    Stage stage = swarm_100k();
    std::vector<std::pair<ActorId, Vec3>> velocities;
    velocities.reserve(stage.items.size());
    for (const Item& item : std::exchange(stage.items, {})) {
        velocities.emplace_back(world.spawn(actor_of(item)), item.velocity);
    }
    for (int tick = 0; tick < compared_tick; ++tick) {
        for (auto& [id, velocity] : velocities) {
            Vec3 position = world.position(id);
            bounce(position, velocity, stage.bounds, 1);
            world.set_position(id, position);
        }
        required(world.step());
    }
    const double peak = peak_mib();
    return {.ratio = memory_target_mib / peak,
            .figures = {{"peak_mib", peak},
                        {"idle_mib", at_start},
                        {"pairs", static_cast<double>(world.report().events.size())}}};
}

Benchmark pass_benchmark(const char* name, double target, const Plan& plan) {
    return {name, "passes", target,
            [plan](const Peers& peers) { return compare_passes(plan, peers); }};
}

}  // namespace

Round pass_round(Library& library, Stage& stage, int ticks) {
    return [&library, &stage, ticks] {
        // Turns are made ahead in batches: the clock is too slow to read around each small pass.
        constexpr std::size_t moves_per_batch = 20'000;
        double total = 0;
        for (int made = 0; made < ticks;) {
            std::vector<Turn> turns;
            for (std::size_t moves = 0; moves < moves_per_batch && made < ticks; ++made) {
                moves += turns.emplace_back(stage.advance()).moves.size();
            }
            total += cpu_ms([&] {
                for (const Turn& turn : turns) library.pass(turn);
            });
        }
        return total / ticks;
    };
}

std::vector<Benchmark> pass_benchmarks() {
    return {
        pass_benchmark("match-64", 6, {match_64, 15, 960, 192}),
        pass_benchmark("swarm-1k", 7, {swarm_1k, 11, 192, 32}),
        pass_benchmark("swarm-10k", 10, {swarm_10k, 11, 32, 8}),
        pass_benchmark("swarm-100k", 10, {swarm_100k, 5, 32, 4}),
        pass_benchmark("pile-10k", 5, {pile_10k, 5, 64, 4}),
        pass_benchmark("level", 8, {level, 7, 192, 24}),
        pass_benchmark("mixed-10k", 4, {mixed_10k, 5, 16, 16}),
        {"rays", "passes", 1.5, compare_rays},
        {"memory", "passes", 1, measure_memory},
    };
}

}  // namespace bitstep::bench
