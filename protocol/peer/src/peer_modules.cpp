// How the peer gets the code of a WebAssembly game.
#include <algorithm>
#include <utility>

#include "peer_impl.hpp"

namespace bitstep {

const Game* Peer::Impl::module_game(const ModuleDigest& digest) {
    const std::optional<std::vector<ModuleDigest>>& accepted = config_.accepted_modules;
    if (accepted && std::ranges::find(*accepted, digest) == accepted->end()) {
        fail("module_not_accepted",
             "the world runs the module " + digest.hex() + ", which this peer does not accept");
        return nullptr;
    }
    if (fetched_game_ && module_digest(*fetched_game_) == digest) return fetched_game_.get();
    for (const Game* game : known_) {
        if (module_digest(*game) == digest) return game;
    }
    fetching_module_ = true;
    module_download_.start(digest,
                           [this, digest](const Bytes& bytes) { on_module(digest, bytes); });
    return nullptr;
}

void Peer::Impl::on_module(const ModuleDigest& digest, const Bytes& bytes) {
    if (bytes.size() > module_bytes_max) {
        return fail("bad_module", "the server's module is larger than the limit of " +
                                      std::to_string(module_bytes_max) + " bytes");
    }
    if (ModuleDigest::of(bytes) != digest) {
        return fail("bad_module", "the server's module does not have the digest " + digest.hex());
    }
    Result<std::shared_ptr<const Game>> game = load_game(bytes);
    if (!game) return fail("bad_module", game.error().text());
    if (game_ == fetched_game_.get()) game_ = nullptr;
    fetched_game_ = *std::move(game);
    // The world has moved on meanwhile.
    request_world_info();
}

}  // namespace bitstep
