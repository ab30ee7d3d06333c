// What `BITSTEP_GAME` expands to in a module. bitstep/world/game.hpp includes it.
#pragma once

#include <concepts>
#include <cstdint>

namespace bitstep::guest {

struct Entry {
    const Game* game;
    std::uint32_t skipped_hooks;
};

template <class Pointer>
inline constexpr bool is_member_of_game = false;
template <class Member>
inline constexpr bool is_member_of_game<Member Game::*> = true;

// An override that is private, or overloaded, fails the requirement and so counts as overridden.
#define BITSTEP_SKIP_IF_INHERITED(hook, bit) \
    (requires { requires is_member_of_game<decltype(&G::hook)>; } ? 1U << (bit) : 0U)

template <class G>
Entry entry_of() {
    return {&game<G>(),
            BITSTEP_SKIP_IF_INHERITED(on_start, 0) | BITSTEP_SKIP_IF_INHERITED(on_join, 1) |
                BITSTEP_SKIP_IF_INHERITED(on_leave, 2) | BITSTEP_SKIP_IF_INHERITED(control, 3) |
                BITSTEP_SKIP_IF_INHERITED(on_action, 4) | BITSTEP_SKIP_IF_INHERITED(tick_actor, 5) |
                BITSTEP_SKIP_IF_INHERITED(on_timer, 7) | BITSTEP_SKIP_IF_INHERITED(on_hit, 8) |
                BITSTEP_SKIP_IF_INHERITED(on_overlap_begin, 9) |
                BITSTEP_SKIP_IF_INHERITED(on_overlap_end, 10) |
                BITSTEP_SKIP_IF_INHERITED(tick_mode, 11) | BITSTEP_SKIP_IF_INHERITED(upgrade, 12) |
                BITSTEP_SKIP_IF_INHERITED(bot, 13)};
}

#undef BITSTEP_SKIP_IF_INHERITED

}  // namespace bitstep::guest

#define BITSTEP_GAME(...)                                                    \
    extern "C" void bitstep_game_entry(::bitstep::guest::Entry* the_entry) { \
        *the_entry = ::bitstep::guest::entry_of<__VA_ARGS__>();              \
    }
