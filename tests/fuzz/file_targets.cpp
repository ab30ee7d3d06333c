// A mutated file would stop at its first checksum, so each is also tried with sound ones.
#include <algorithm>

#include "bitstep/games.hpp"
#include "bitstep/replays/player.hpp"
#include "bitstep/replays/verify.hpp"
#include "fuzz/targets.hpp"
#include "support/replay_parts.hpp"

namespace bitstep::fuzz {
namespace {

Bytes bytes_of(std::string_view input) {
    const std::span bytes = std::as_bytes(std::span{input});
    return {bytes.begin(), bytes.end()};
}

void put_u64(Bytes& bytes, std::size_t at, std::uint64_t value) {
    internal::ByteWriter out;
    out.u64(value);
    std::ranges::copy(out.view(), bytes.begin() + static_cast<std::ptrdiff_t>(at));
}

FileResult<World> load_resealed(Bytes& file) {
    const std::size_t covered = file.size() - 8;
    put_u64(file, covered, internal::checksum(std::span{file}.first(covered)));
    return open_snapshot(file, stock_games());
}

void read_replay(const Bytes& bytes) {
    const MemoryFile file{bytes};
    (void)verify(file, stock_games());
    (void)recover(file, stock_games());
    // This steps every frame, whatever hashes stand beside them.
    MemoryFile again;
    if (!record_again(file, stock_games(), again)) return;
    const Verification verified = verify(again, stock_games());
    BITSTEP_ASSERT(!verified.divergence && !verified.error);
}

}  // namespace

void snapshot(std::string_view input) {
    if (input.size() < 8) return;
    Bytes file = bytes_of(input);
    FileResult<World> world = load_resealed(file);

    // The last refusal names the hash that the state has, which then goes into the header.
    constexpr std::string_view clue = "has the hash ";
    const std::size_t found = world ? std::string::npos : world.error().message.find(clue);
    if (found != std::string::npos &&
        world.error().message.starts_with("the snapshot is damaged")) {
        const std::size_t hash_offset = 29 + read_snapshot_info(file)->game.view().size();
        put_u64(file, hash_offset, std::stoull(world.error().message.substr(found + clue.size())));
        world = load_resealed(file);
    }
    if (world) exercise(*std::move(world));
}

void replay(std::string_view input) {
    const Bytes file = bytes_of(input);
    read_replay(file);
    test::ReplayParts parts{file};
    if (file.size() > 8 && file[8] == std::byte{2}) parts.format = 2;
    read_replay(parts.sealed());
}

}  // namespace bitstep::fuzz
