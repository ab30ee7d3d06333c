#pragma once

#include <map>
#include <string>
#include <string_view>

#include "json_value.hpp"

namespace bitstep::levels {

/// Parses JSON, or Tiled's XML. `file` prefixes the places in errors, and is empty for the map.
Result<JsonValue> parse_json_or_tmx(std::string_view text, const std::string& file);

/// "map", "tileset" or "template", or empty if the file is none of them.
[[nodiscard]] std::string tiled_file_type(const JsonValue& root);

/// A map, a tileset or a template.
struct TiledFile {
    JsonValue root;
    /// Relative to the map's folder. It is empty for the map itself.
    std::string path;
};

/// Reads each external tileset and template once.
class FileCache {
public:
    explicit FileCache(const Options& options) : options_(options) {}

    /// The same text for any two references to one file. `from` is the file with the reference.
    [[nodiscard]] std::string identity(const JsonValue& reference, const TiledFile& from) const;
    /// Fails unless the file can be read and has the `type` that `tiled_file_type` would give.
    const TiledFile& load(const JsonValue& reference, const TiledFile& from,
                          const std::string& type);

private:
    const Options& options_;
    std::map<std::string, TiledFile> by_identity_;
};

}  // namespace bitstep::levels
