#include "bitstep/levels.hpp"

#include <utility>

#include "formats.hpp"

namespace bitstep::levels {

Result<Imported> import_level(std::string_view text, const Options& options) {
    const Result<Node> root = Node::parse(text);
    if (!root) return root.error();
    try {
        Canvas canvas;
        if (root->find("levels") || root->find("worlds") || root->find("layerInstances")) {
            import_ldtk(*root, options, canvas);
        } else if (root->find("layers")) {
            import_tiled(*root, options, canvas);
        } else {
            refuse(
                R"(not a Tiled map, which has "layers", or an LDtk project, which has "levels")");
        }
        return std::move(canvas).finish();
    } catch (const Refusal& refusal) {
        return refusal.error;
    }
}

}  // namespace bitstep::levels
