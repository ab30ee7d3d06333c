#pragma once

#include <string>

namespace bitstep::test {

/// A map of three cells by two, of 16 pixels. `content` starts on line 2.
inline std::string tmx(const std::string& content) {
    return "<map orientation='orthogonal' width='3' height='2' tilewidth='16' tileheight='16'>\n" +
           content + "</map>";
}

/// A tile layer called L.
inline std::string tmx_layer(const std::string& data) {
    return "<layer name='L' width='3' height='2'>" + data + "</layer>";
}

inline std::string tmx_csv(const std::string& gids) {
    return tmx_layer("<data encoding='csv'>" + gids + "</data>");
}

/// An object layer called L.
inline std::string tmx_objects(const std::string& objects) {
    return "<objectgroup name='L'>" + objects + "</objectgroup>";
}

}  // namespace bitstep::test
