#pragma once

#include <memory>
#include <string>

#include "bitstep/host/disk.hpp"

namespace bitstep::net {

/// The real files below `root`.
std::unique_ptr<host::Disk> make_folder_disk(const std::string& root);

}  // namespace bitstep::net
