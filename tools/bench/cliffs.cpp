// Awkward worlds, each at two sizes. Cost must grow with the work, not with its square.
#include <algorithm>
#include <cmath>

#include "benchmark.hpp"
#include "crowd.hpp"
#include "scenes.hpp"
#include "staged_world.hpp"

namespace bitstep::bench {
namespace {

constexpr std::size_t growth = 10;
// Linear growth scores 1 and quadratic growth 0.1. This lies between them, and allows for caches.
constexpr double growth_target = 0.4;
constexpr int cliff_rounds = 3;

double usual_ms(const Round& round) {
    return median(warm_contest(cliff_rounds, {round})[0]);
}

// A cube that gives each of that many items the same room, whatever their number.
Bounds room_for(std::size_t count, double volume_each) {
    return cube(std::lround(std::cbrt(static_cast<double>(count) * volume_each)));
}

Stage swarm_of(std::size_t count) {
    return fill(10, room_for(count, 9), count, draw_flyer);
}

double pass_ms(Stage stage) {
    StagedWorld world{stage};
    return usual_ms(pass_round(world, stage, 16));
}

double line(std::size_t count) {
    Stage stage{cube(position_max)};
    for (std::size_t at = 0; at < count; ++at) {
        stage.items.push_back({{Sphere{0.5_fx}, {0.9_fx * at, 1, 1}}, {0.1_fx, 0, 0}});
    }
    return pass_ms(std::move(stage));
}

double clusters(std::size_t count) {
    constexpr Vec3 apart{600'000, 600'000, 600'000};
    Stage stage = fill(13, room_for(count / 2, 9), count, draw_flyer);
    for (std::size_t at = 0; at < count; at += 2) stage.items[at].placed.position += apart;
    stage.bounds.high += apart;
    return pass_ms(std::move(stage));
}

double thin_capsules(std::size_t count) {
    Stage stage = fill(11, room_for(count, 8'000), count, draw_flyer);
    for (Item& item : stage.items) item.placed.shape = Capsule{0.05_fx, 20};
    return pass_ms(std::move(stage));
}

double huge_triggers(std::size_t count) {
    constexpr std::size_t shapes_per_trigger = 100;
    Stage stage = fill(12, room_for(count, 20'000), count, draw_flyer);
    for (std::size_t at = 0; at < count; ++at) {
        const bool is_trigger = at % shapes_per_trigger == 0;
        stage.items[at].role = is_trigger ? Role::trigger : Role::ghost;
        stage.items[at].placed.shape = Sphere{is_trigger ? 100 : size_min};
    }
    return pass_ms(std::move(stage));
}

double teleports(std::size_t count) {
    Stage stage = swarm_of(count);
    stage.upheaval.teleported_percent = 100;
    return pass_ms(std::move(stage));
}

Stage coincident(std::size_t count, Role role) {
    const Item item{{Sphere{1}, {1, 1, 1}}, {0.1_fx, 0, 0}, role};
    return {.bounds = cube(100), .items = std::vector(count, item)};
}

double ignoring(std::size_t count) {
    return pass_ms(coincident(count, Role::ghost));
}

double max_pairs(std::size_t count) {
    StagedWorld staged{coincident(count, Role::solid)};
    return cpu_ms([&] {
        if (staged.world().step()) throw std::runtime_error("the world did not fault");
    });
}

double queries(std::size_t count) {
    Stage stage = swarm_of(count);
    StagedWorld staged{stage};
    const Round round = [&] {
        const Turn turn = stage.advance();
        return cpu_ms([&] {
            for (const Move& move : turn.moves) {
                staged.apply(move);
                static_cast<void>(staged.world().query_shape({Sphere{1}, move.position}));
                static_cast<void>(staged.world().query_ray({move.position, {1, 2, 3}, 5}));
            }
            staged.pass({});
        });
    };
    return usual_ms(round);
}

double churn(std::size_t count) {
    Stage stage = swarm_of(count);
    stage.upheaval = {.replaced_percent = 10, .draw_replacement = draw_flyer};
    return pass_ms(std::move(stage));
}

double many_actors(std::size_t count) {
    Stage stage = swarm_of(count);
    StagedWorld world{stage};
    return usual_ms(pass_round(world, stage, 4));
}

double crowd_ms(Crowd& crowd) {
    return usual_ms([&] { return crowd.step_ms(); });
}

double top_speed_2d(std::size_t count) {
    Crowd crowd{count, body_speed_max};
    return crowd_ms(crowd);
}

double huge_trigger_2d(std::size_t count) {
    Crowd crowd{count, 3.5_fx};
    crowd.add_huge_trigger();
    return crowd_ms(crowd);
}

// The ratio is the worse of time and memory.
Benchmark cliff(const std::string& name, std::size_t count, double (*tick_ms)(std::size_t)) {
    const auto run = [count, tick_ms](const Peers& /*peers*/) {
        const auto round_at = [tick_ms](std::size_t size, Cost& last) {
            return [tick_ms, size, &last] {
                last = cost_apart([&] { return tick_ms(size); });
                return last.ms;
            };
        };
        Cost small;
        Cost large;
        const auto times =
            contest(cliff_rounds, {round_at(count / growth, small), round_at(count, large)});
        return Outcome{
            .ratio = growth * std::min(median_ratio(times[0], times[1]), small.mib / large.mib),
            .figures = {{"count", static_cast<double>(count)},
                        {"ms", median(times[1])},
                        {"mib", large.mib},
                        {"tenth_ms", median(times[0])},
                        {"tenth_mib", small.mib}}};
    };
    return {"cliff-" + name, "cliffs", growth_target, run};
}

}  // namespace

std::vector<Benchmark> cliff_benchmarks() {
    return {
        cliff("line", 100'000, line),
        cliff("clusters", 100'000, clusters),
        cliff("capsules", 50'000, thin_capsules),
        cliff("triggers", 100'000, huge_triggers),
        cliff("teleports", 100'000, teleports),
        cliff("ignoring", 100'000, ignoring),
        cliff("max-pairs", 100'000, max_pairs),
        cliff("queries", 50'000, queries),
        cliff("churn", 100'000, churn),
        cliff("million", actors_max, many_actors),
        cliff("2d-speed", 50'000, top_speed_2d),
        cliff("2d-trigger", 50'000, huge_trigger_2d),
    };
}

}  // namespace bitstep::bench
