#include "bitstep/levels.hpp"

#include <utility>

#include "formats.hpp"
#include "tiled/files.hpp"

namespace bitstep::levels {

Result<Imported> import_level(std::string_view text, const Options& options) {
    const Result<JsonValue> root = parse_json_or_tmx(text, "");
    if (!root) return root.error();
    try {
        SceneBuilder builder;
        if (root->find("levels") || root->find("worlds") || root->find("layerInstances")) {
            import_ldtk(*root, options, builder);
        } else if (const std::string type = tiled_file_type(*root); type == "map") {
            import_tiled(*root, options, builder);
        } else if (!type.empty()) {
            fail("it is a Tiled " + type + "; import a map that uses it");
        } else {
            fail(R"(not a Tiled map, which has "layers", or an LDtk project, which has "levels")");
        }
        Imported level = std::move(builder).finish();
        level.scene.solids->open_edges = options.open_edges;
        return level;
    } catch (const ImportError& failure) {
        return failure.error;
    }
}

}  // namespace bitstep::levels
