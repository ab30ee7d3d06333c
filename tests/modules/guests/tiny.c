// A whole game in plain C. Each seat that joins gets a ball, which its first axis rolls along X.
#include <bitstep/guest/imports.h>

enum { ball_of_seat };
enum { ball_speed };
enum { ticks_counted };

static bs_variable world_vars[] = {{BS_TEXT("ticks_counted"), BS_KIND_INTEGER}};
static bs_variable seat_vars[] = {{BS_TEXT("ball"), BS_KIND_ID}};
static bs_variable actor_vars[] = {{BS_TEXT("speed"), BS_KIND_FIXED}};
static const bs_game game = {.name = BS_TEXT("tiny"),
                             .version = 1,
                             .world_vars = {world_vars, world_vars + 1},
                             .seat_vars = {seat_vars, seat_vars + 1},
                             .actor_vars = {actor_vars, actor_vars + 1}};

BS_EXPORT(bitstep_1_declare) const bs_game* declare(void) {
    return &game;
}

BS_EXPORT(on_join) void on_join(uint32_t seat) {
    bs_collider sphere = {.shape = {.radius = 1 << 16, .type = BS_SPHERE},
                          .enabled = true,
                          .channel = BS_TEXT("ball")};
    bs_named_value speed = {BS_TEXT("speed"), {.fixed = 2 << 16, .type = BS_FIXED}};
    const bs_actor_patch patch = {.name = {BS_TEXT("ball"), true},
                                  .position = {{.z = (bs_fixed)seat << 16}, true},
                                  .colliders = {{&sphere, &sphere + 1}, true},
                                  .position2d = {{.patch = {.y = {7, true}}}, true},
                                  .vars = {&speed, &speed + 1}};
    const bs_value ball = {.id = bitstep_spawn(&patch), .type = BS_ID};
    bitstep_set_var(BS_SEAT, seat, ball_of_seat, &ball);
}

BS_EXPORT(control) void control(uint32_t seat, const bs_controls* controls) {
    bs_value ball;
    bs_value speed;
    bitstep_get_var(&ball, BS_SEAT, seat, ball_of_seat);
    bitstep_get_var(&speed, BS_ACTOR, ball.id, ball_speed);
    bitstep_move_by(ball.id, &(bs_vec3){.x = bitstep_multiply(controls->axes[0], speed.fixed)});
}

BS_EXPORT(tick_mode) void tick_mode(void) {
    // The memory is reset after every hook, so this never gets past 1.
    static volatile int64_t ticks;
    ticks = ticks + 1;
    bitstep_set_var(BS_WORLD, 0, ticks_counted, &(bs_value){.integer = ticks, .type = BS_INTEGER});

    const bs_ids actors = bitstep_actors();
    bs_named_value count = {BS_TEXT("count"),
                            {.integer = actors.end - actors.begin, .type = BS_INTEGER}};
    bitstep_release(actors.begin);
    bitstep_raise(&(bs_text)BS_TEXT("counted"), &(bs_values){&count, &count + 1});
}

BS_EXPORT(bot) void bot(bs_input* input) {
    input->buttons = input->seat + 1;
    input->axes[0] = 1 << 16;
}
