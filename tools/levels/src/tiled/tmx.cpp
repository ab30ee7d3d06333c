// Tiled's XML format: https://doc.mapeditor.org/en/stable/reference/tmx-map-format/
#include "tiled/tmx.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>
#include <utility>
#include <vector>

#include "bitstep/internal/utf8.hpp"

namespace bitstep::levels {

namespace {

using json::Tree;
using pugi::xml_node;

/// Finds the line of a byte offset.
class LineIndex {
public:
    /// pugixml gives offsets into UTF-8 text, so a file in another encoding has no line numbers.
    LineIndex(std::string_view text, pugi::xml_encoding encoding) {
        if (encoding != pugi::encoding_utf8) return;
        line_starts_.push_back(0);
        for (std::size_t i = 0; i < text.size(); ++i) {
            if (text[i] == '\n') line_starts_.push_back(static_cast<std::ptrdiff_t>(i) + 1);
        }
    }

    /// Such as "line 3", or empty.
    [[nodiscard]] std::string at(std::ptrdiff_t offset) const {
        const auto line = std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin();
        return line == 0 ? "" : fmt::format("line {}", line);
    }

private:
    std::vector<std::ptrdiff_t> line_starts_;
};

// A comment or a CDATA section splits an element's text into several nodes.
std::string text_content(xml_node element) {
    std::string text;
    for (const xml_node child : element.children()) text += child.value();
    return text;
}

class TmxConverter {
public:
    TmxConverter(const LineIndex& lines, const std::string& file) : lines_(lines), file_(file) {}

    [[nodiscard]] Tree document(const pugi::xml_document& xml) const {
        const xml_node root = xml.document_element();
        if (const xml_node second = root.next_sibling(); second.type() == pugi::node_element)
            fail_at(second, "not XML: the file has a second root element");
        const std::string_view name = root.name();
        if (name == "map") return map(root);
        if (name == "tileset") return tileset(root);
        if (name == "template") return object_template(root);
        fail_at(root, "expected a Tiled <map>, <tileset> or <template>");
    }

private:
    [[nodiscard]] std::string place_of(xml_node element) const {
        std::string place;
        for (const std::string& part : {file_, lines_.at(element.offset_debug())}) {
            if (!part.empty()) place += part + ", ";
        }
        return fmt::format("{}<{}>", place, element.name());
    }

    [[noreturn]] void fail_at(xml_node element, std::string message) const {
        throw ImportError{{std::move(message), place_of(element)}};
    }

    // pugixml bounds neither the depth nor the count, so JSON's limits are applied here.
    void check_depth(xml_node element) const {
        std::size_t depth = 0;
        for (xml_node outer = element.parent(); outer; outer = outer.parent()) ++depth;
        if (depth > json::nesting_max) {
            fail_at(element,
                    fmt::format("the nesting is deeper than the limit of {}", json::nesting_max));
        }
    }

    void append(Tree& list, Tree item, xml_node element) const {
        if (list.size() == json::items_max)
            fail_at(element, fmt::format("more than the limit of {} items", json::items_max));
        list.push_back(std::move(item));
    }

    [[nodiscard]] std::string checked_utf8(xml_node element, std::string text) const {
        if (!internal::to_glyphs(text))
            fail_at(element, "the text is not UTF-8; save the file as UTF-8");
        return text;
    }

    [[nodiscard]] Tree attributes(xml_node element) const {
        Tree result = Tree::object();
        result[JsonValue::xml_place_key] = place_of(element);
        for (const pugi::xml_attribute attribute : element.attributes()) {
            if (!result.emplace(attribute.name(), checked_utf8(element, attribute.value())).second)
                fail_at(element, fmt::format("the attribute {} appears twice", attribute.name()));
        }
        return result;
    }

    using Conversion = Tree (TmxConverter::*)(xml_node) const;

    [[nodiscard]] Tree children(xml_node parent, const char* name, Conversion convert) const {
        Tree list = Tree::array();
        for (const xml_node child : parent.children(name))
            append(list, (this->*convert)(child), child);
        return list;
    }

    void add_child(Tree& result, xml_node parent, const char* name, Conversion convert) const {
        if (const xml_node child = parent.child(name)) result[name] = (this->*convert)(child);
    }

    [[nodiscard]] Tree with_properties(xml_node element) const {
        Tree result = attributes(element);
        add_child(result, element, "properties", &TmxConverter::properties);
        return result;
    }

    [[nodiscard]] Tree properties(xml_node element) const {
        check_depth(element);
        return children(element, "property", &TmxConverter::property);
    }

    [[nodiscard]] Tree property(xml_node element) const {
        Tree result = with_properties(element);
        // A string of several lines is saved as the element's text.
        if (std::string text = text_content(element); !text.empty())
            result["value"] = checked_utf8(element, std::move(text));
        return result;
    }

    [[nodiscard]] Tree map(xml_node element) const {
        Tree result = attributes(element);
        result["tilesets"] = children(element, "tileset", &TmxConverter::tileset);
        result["layers"] = layers(element);
        return result;
    }

    [[nodiscard]] Tree object_template(xml_node element) const {
        Tree result = attributes(element);
        add_child(result, element, "tileset", &TmxConverter::tileset);
        add_child(result, element, "object", &TmxConverter::object);
        return result;
    }

    [[nodiscard]] Tree tileset(xml_node element) const {
        Tree result = attributes(element);
        add_child(result, element, "tileoffset", &TmxConverter::attributes);
        add_child(result, element, "grid", &TmxConverter::attributes);
        result["tiles"] = children(element, "tile", &TmxConverter::tile);
        return result;
    }

    [[nodiscard]] Tree tile(xml_node element) const {
        Tree result = with_properties(element);
        for (const std::string side : {"width", "height"}) {
            if (const auto size = element.child("image").attribute(side.c_str()))
                result["image" + side] = size.value();
        }
        add_child(result, element, "objectgroup", &TmxConverter::object_group);
        return result;
    }

    [[nodiscard]] Tree layers(xml_node parent) const {
        check_depth(parent);
        Tree list = Tree::array();
        for (const xml_node child : parent.children()) {
            const std::string type = child.name();
            Tree layer;
            if (type == "layer") layer = tile_layer(child);
            if (type == "objectgroup") layer = object_group(child);
            if (type == "imagelayer" || type == "group") layer = attributes(child);
            if (layer.is_null()) continue;
            if (type == "group") layer["layers"] = layers(child);
            layer["type"] = type == "layer" ? "tilelayer" : type;
            layer.emplace("name", "");
            append(list, std::move(layer), child);
        }
        return list;
    }

    [[nodiscard]] Tree tile_layer(xml_node element) const {
        Tree result = attributes(element);
        const xml_node data = element.child("data");
        for (const char* name : {"encoding", "compression"})
            result[name] = checked_utf8(data, data.attribute(name).value());
        // An empty layer of an infinite map has a <data> with no chunks.
        if (!data.child("chunk").empty() || data.first_child().empty()) {
            result["chunks"] = children(data, "chunk", &TmxConverter::chunk);
        } else {
            result["data"] = cells(data);
        }
        return result;
    }

    [[nodiscard]] Tree chunk(xml_node element) const {
        Tree result = attributes(element);
        result["data"] = cells(element);
        return result;
    }

    // CSV and base64 stay text, so only the selected layers are decoded.
    [[nodiscard]] static Tree cells(xml_node element) {
        if (element.child("tile").empty()) return text_content(element);
        Tree gids = Tree::array();
        for (const xml_node cell : element.children("tile"))
            gids.push_back(cell.attribute("gid").as_string("0"));
        return gids;
    }

    [[nodiscard]] Tree object_group(xml_node element) const {
        Tree result = with_properties(element);
        result["objects"] = children(element, "object", &TmxConverter::object);
        return result;
    }

    [[nodiscard]] Tree object(xml_node element) const {
        Tree result = with_properties(element);
        for (const char* axis : {"x", "y"}) result.emplace(axis, 0);
        for (const char* shape : {"ellipse", "capsule", "point", "text"}) {
            if (!element.child(shape).empty()) result[shape] = true;
        }
        add_child(result, element, "polygon", &TmxConverter::points);
        add_child(result, element, "polyline", &TmxConverter::points);
        return result;
    }

    [[nodiscard]] Tree points(xml_node element) const {
        Tree list = Tree::array();
        std::istringstream stream{element.attribute("points").value()};
        for (std::string pair; stream >> pair;) {
            const std::size_t comma = pair.find(',');
            const std::optional<double> x = parse_number(pair.substr(0, comma));
            const std::optional<double> y = parse_number(pair.substr(comma + 1));
            if (comma == std::string::npos || !x || !y)
                fail_at(element, R"(expected points such as "0,0 16,0 16,8.5")");
            append(list, {{"x", *x}, {"y", *y}}, element);
        }
        return list;
    }

    const LineIndex& lines_;
    const std::string& file_;
};

}  // namespace

Result<JsonValue> parse_tmx(std::string_view text, const std::string& file) {
    // pugixml does not recurse, expand DTD entities or open other files.
    pugi::xml_document xml;
    const pugi::xml_parse_result parsed = xml.load_buffer(text.data(), text.size());
    const LineIndex lines{text, parsed.encoding};
    if (!parsed)
        return Error{fmt::format("not XML: {}", parsed.description()), lines.at(parsed.offset)};
    try {
        return JsonValue::from_xml(
            std::make_shared<const Tree>(TmxConverter{lines, file}.document(xml)));
    } catch (const ImportError& failure) {
        return failure.error;
    }
}

}  // namespace bitstep::levels
