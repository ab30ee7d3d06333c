// Crash recovery: from a world's files back to a match that can go on. It waits for the disk.
#pragma once

#include <string>

#include "store/recording.hpp"
#include "store/world_file.hpp"

namespace bitstep::host {

struct RecoveredWorld {
    WorldFile file;
    /// Null if the replay has its end mark: the server was killed while it closed the world.
    Recording::Owner recording;
};

struct RecoveryError {
    std::string message;
    /// The cause is a shortage or a failing disk, so a later attempt may succeed.
    bool is_temporary = true;
};

/// Goes on from the last complete tick of the world's replay. If this build might not reproduce
/// that replay, the world goes on in a new one.
Result<RecoveredWorld, RecoveryError> recover_world(HostContext& context, const std::string& name);

/// Checks that `bytes` more can be written to a replay, and leaves its size as it was.
Status probe_free_space(HostContext& context, const std::string& path, std::size_t bytes);

}  // namespace bitstep::host
