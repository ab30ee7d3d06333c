/* The C interface: worlds, and the lockstep peer. See docs/guides/embedding.md.
 *
 * Text is UTF-8 and ends with a zero. JSON is as in docs/reference/scenes.md and protocol.md.
 * Later releases add functions, JSON keys and types of events and notices, so ignore unknown ones.
 * A call that fails returns null or false, and bitstep_error() then says why. So does a call that
 * is given a null handle. Nothing throws.
 * Returned text, bytes and segments belong to the library, and hold until the same thread next
 * calls a function that returns any of them. A handle is for one thread at a time. */
#ifndef BITSTEP_BITSTEP_H
#define BITSTEP_BITSTEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct BitstepWorld BitstepWorld;
typedef struct BitstepPeer BitstepPeer;

/* The library */

/* JSON with `version`, `protocol`, `format`, `rules` and `games`, each a `name` and a `version`. */
const char* bitstep_about(void);
/* Why this thread's last failed call failed. It holds until the next one fails. */
const char* bitstep_error(void);
/* Memory for arguments, for callers that have no other way into WebAssembly's. */
void* bitstep_alloc(size_t size);
void bitstep_free(void* memory);

/* Worlds */

BitstepWorld* bitstep_world_create(const char* scene_json);
/* The same with a WebAssembly game, which the scene must name. The module's bytes are copied. */
BitstepWorld* bitstep_world_create_with_module(const char* scene_json, const uint8_t* module,
                                               size_t size);
/* It runs the module that the snapshot carries, or else this library's game of that name. */
BitstepWorld* bitstep_world_restore(const uint8_t* snapshot, size_t size);
BitstepWorld* bitstep_world_copy(const BitstepWorld* world);
/* Only for worlds from the four calls above. Null is fine. */
void bitstep_world_destroy(BitstepWorld* world);

/* Runs one tick. The frame names it in `tick`, and null is an empty one. A frame that is refused
 * changes nothing. After a tick that faults, the state has `fault` and every step fails. */
bool bitstep_world_step(BitstepWorld* world, const char* frame_json);

uint64_t bitstep_world_tick(const BitstepWorld* world);
uint32_t bitstep_world_tick_rate(const BitstepWorld* world);
uint64_t bitstep_world_hash(const BitstepWorld* world);
/* The name of its game. */
const char* bitstep_world_game(const BitstepWorld* world);
/* The last step's report, as JSON. */
const char* bitstep_world_report(const BitstepWorld* world);
/* JSON, as `world_state` answers. */
const char* bitstep_world_state(const BitstepWorld* world);
const uint8_t* bitstep_world_snapshot(const BitstepWorld* world, size_t* size);
/* What the game's bot would send for that seat, as JSON. */
const char* bitstep_world_bot_input(const BitstepWorld* world, uint32_t seat);
/* Any `query_*` method of the protocol, `explain_pair`, `overlaps_2d` or `pick_ray`, with that
 * method's parameters and result, but for the source. For the last two, `world` may be NULL. */
const char* bitstep_world_query(const BitstepWorld* world, const char* method,
                                const char* params_json);

/* One line of a 3D collider's wireframe, in world space. It takes 32 bytes, with no padding. */
typedef struct BitstepSegment {
    float from[3];
    float to[3];
    uint32_t actor;
    uint32_t collider;
} BitstepSegment;

/* The wireframes of all enabled 3D colliders, by actor and collider. */
const BitstepSegment* bitstep_world_overlay(const BitstepWorld* world, size_t* count);

/* Peers. Time is in milliseconds since any fixed moment, on a clock that never goes back. */

/* JSON with `world`, and if wanted `token`, `spectate`, `seat`, `resume`, `data`, `bot`,
 * `prediction_max`, `hash_interval`, `catch_up_max`, `timeout_ms`, `ticket_wait_ms`, `notices`,
 * `accepted_modules` and `use_linked_game`. The peer fetches a WebAssembly game by itself. */
BitstepPeer* bitstep_peer_create(const char* config_json);
/* Null is fine. */
void bitstep_peer_destroy(BitstepPeer* peer);

bool bitstep_peer_connected(BitstepPeer* peer, double now);
/* The connection broke or could not be made. `cause` is for people, and may be null. */
bool bitstep_peer_disconnected(BitstepPeer* peer, const char* cause, double now);
bool bitstep_peer_receive(BitstepPeer* peer, const char* message, double now);

/* Steps the peer's worlds. Call it after each of the other calls that change the peer, and at the
 * time of bitstep_peer_wake_at(). Then, in this order: send every bitstep_peer_next_message(), and
 * do what the bits of the result ask. It is -1 if it fails. */
int32_t bitstep_peer_update(BitstepPeer* peer, double now);
/* Close the connection or stop making it, and tell the peer nothing more of it. */
#define BITSTEP_DISCONNECT 1
/* Make a new connection. */
#define BITSTEP_CONNECT 2
/* Null if there is none. A message has no line end. */
const char* bitstep_peer_next_message(BitstepPeer* peer);
/* Infinite if only a message can give the peer something to do. */
double bitstep_peer_wake_at(const BitstepPeer* peer);

/* JSON with any of `buttons`, `axes` and `actions`. Actions need the peer's world. */
bool bitstep_peer_set_input(BitstepPeer* peer, const char* input_json);
/* Lets the game's bot give the input. */
bool bitstep_peer_set_bot(BitstepPeer* peer, bool enabled);
/* Replaces the token or ticket from the next connection on. */
bool bitstep_peer_set_token(BitstepPeer* peer, const char* token);
/* Gives up the seat and the connection, for good. */
bool bitstep_peer_leave(BitstepPeer* peer);

/* JSON with `state`, `problem`, `reason`, `seat`, `resume`, `confirmed_tick`, `predicted_tick`,
 * `input_delay`, `round_trip_ms`, `rollbacks`, `reconnects`, `desyncs`, `actions_pending`,
 * `actions_lost` and `module`. */
const char* bitstep_peer_status(const BitstepPeer* peer);
/* A JSON array of what has happened since the last call. Each item has a `type`: `snapshot`,
 * `tick`, `event`, `action_lost`, `desync`, `ticket_expired` or `overflow`. Empty unless the config
 * had `notices`. */
const char* bitstep_peer_notices(BitstepPeer* peer);

/* The peer's own worlds, or null before its first snapshot. They hold until the peer next receives
 * or updates. */
const BitstepWorld* bitstep_peer_confirmed(const BitstepPeer* peer);
const BitstepWorld* bitstep_peer_predicted(const BitstepPeer* peer);

#ifdef __cplusplus
}
#endif

#endif
