#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "bitstep/internal/json_reader.hpp"
#include "bitstep/replays/file.hpp"
#include "bitstep/replays/player.hpp"
#include "files/open_world.hpp"
#include "files/outputs.hpp"
#include "files/paths.hpp"
#include "program.hpp"
#include "svg/overlay.hpp"

namespace bitstep::cli {
namespace {

struct RenderOptions {
    std::string path;
    std::string output;
    std::optional<Tick> tick;
    std::optional<std::string> camera;
    std::optional<Vec3> eye;
    std::optional<Vec3> target;
    std::optional<std::string> background;
    svg::OverlayOptions view;
};

template <std::size_t count>
Result<std::array<Fixed, count>> read_numbers(const std::string& text) {
    const Error error{fmt::format("expected {} numbers with commas between them", count)};
    const Result<json::Document> list = json::parse("[" + text + "]");
    const auto items = list ? json::items(**list) : std::nullopt;
    if (!items || items->size() != count) return error;
    std::array<Fixed, count> numbers;
    for (std::size_t i = 0; i < count; ++i) {
        if (!json::read(*(*items)[i], numbers[i])) return error;
    }
    return numbers;
}

Status take_point(const std::string& text, std::optional<Vec3>& point) {
    const auto numbers = read_numbers<3>(text);
    if (!numbers) return numbers.error();
    point = Vec3{(*numbers)[0], (*numbers)[1], (*numbers)[2]};
    return {};
}

Status take_area(const std::string& text, std::optional<svg::PixelBounds>& area) {
    const auto numbers = read_numbers<4>(text);
    if (!numbers) return numbers.error();
    const auto [x, y, width, height] = *numbers;
    if (width < 1 || height < 1) return Error{"the width and the height must be at least 1"};
    const svg::Pixel low{svg::to_double(x), svg::to_double(y)};
    area = svg::PixelBounds{low, {low.x + svg::to_double(width), low.y + svg::to_double(height)}};
    return {};
}

Status take_size(std::string text, std::optional<svg::Pixel>& size) {
    std::ranges::replace(text, 'x', ',');
    const auto numbers = read_numbers<2>(text);
    const auto fits = [](Fixed side) { return side >= 16 && side <= 16'384; };
    if (!numbers || !std::ranges::all_of(*numbers, fits))
        return Error{"expected a size such as 1280x720, with sides from 16 to 16384"};
    size = svg::Pixel{svg::to_double((*numbers)[0]), svg::to_double((*numbers)[1])};
    return {};
}

Result<Camera> read_camera(const std::string& json_or_path) {
    const Result<std::string> text =
        json_or_path.starts_with('{') ? Result<std::string>{json_or_path} : read_file(json_or_path);
    return text ? json::read_text<Camera>(*text) : text.error();
}

Exit complete_view(const RenderOptions& options, const Context& context,
                   svg::OverlayOptions& view) {
    if (options.camera && options.eye) return context.fail("give --camera or --eye, not both");
    if (options.target && !options.eye) return context.fail("--target needs --eye");
    if (options.eye) {
        const Vec3 forward = options.target.value_or(Vec3{}) - *options.eye;
        if (forward == Vec3{}) return context.fail("--eye and --target are the same point");
        view.camera = Camera{.position = *options.eye, .rotation = Quat::looking_along(forward)};
    }
    if (options.camera) {
        const Result<Camera> camera = read_camera(*options.camera);
        if (!camera) return context.fail(*options.camera, camera.error());
        view.camera = *camera;
    }
    if (options.background) {
        const Result<std::string> bytes = read_file(*options.background, svg::background_bytes_max);
        Result<svg::BackgroundImage> background =
            bytes ? svg::read_background(*bytes) : bytes.error();
        if (!background) return context.fail(*options.background, background.error());
        view.background = *std::move(background);
    }
    return Exit::fine;
}

// Only a replay has reports, and none for its first tick or under another version of its game.
std::optional<Report> report_of_tick(const OpenedFile& file, const GameFinder& known, Tick tick) {
    if (file.kind != OpenedFile::Kind::replay || tick == 0) return std::nullopt;
    FileResult<Player> player = Player::open(*file.source, known, tick - 1);
    if (!player || !player->next()) return std::nullopt;
    return player->report();
}

Exit check_render_output(const RenderOptions& options, const Context& context) {
    if (options.output == "-") return Exit::fine;
    return check_outputs(context, {{"-o", options.output, OutputKind::svg}},
                         {options.path, options.camera, options.background});
}

Exit render_file(const RenderOptions& options, const Context& context) {
    if (const Exit exit = check_render_output(options, context); exit != Exit::fine) return exit;
    svg::OverlayOptions view = options.view;
    if (const Exit exit = complete_view(options, context, view); exit != Exit::fine) return exit;
    const FileResult<OpenedFile> file = open_file(options.path);
    if (!file) return fail(context, options.path, file.error());
    const FileResult<World> world = open_world(options.path, *file, context, options.tick);
    if (!world) return fail(context, options.path, world.error());

    const std::optional<Report> report = report_of_tick(*file, context.finder(), world->tick());
    const std::string text = svg::overlay_of(*world, report ? &*report : nullptr, view);
    if (options.output == "-") {
        context.out << text;
        return Exit::fine;
    }
    const Status saved = save_file(options.output, std::as_bytes(std::span{text}));
    return saved ? Exit::fine : context.fail(options.output, saved.error());
}

}  // namespace

void add_render(Program& program) {
    Subcommand& render = program.add(
        "render", "Draw the colliders and contacts of a scene, snapshot or replay as SVG",
        "render match.replay --tick 300 -o tick.svg");
    RenderOptions& options = render.runs(render_file);
    render.subject = [&options] { return options.path; };
    render.option("FILE", options.path, "A scene, a snapshot or a replay").required();
    render.option("-o,--output", options.output, "The SVG file to write, or - for stdout")
        .shown_as("FILE")
        .required();
    render.option("--tick", options.tick, "A replay's tick; the last by default");
    render.option("--camera", options.camera, "A 3D camera as JSON, or a file that holds one")
        .shown_as("CAMERA");
    render
        .custom(
            "--eye", [&options](const std::string& text) { return take_point(text, options.eye); },
            "Look at the 3D world from this point, in perspective")
        .shown_as("X,Y,Z");
    render
        .custom(
            "--target",
            [&options](const std::string& text) { return take_point(text, options.target); },
            "What --eye looks at; the origin by default")
        .shown_as("X,Y,Z");
    render
        .custom(
            "--area",
            [&options](const std::string& text) { return take_area(text, options.view.area); },
            "Show these pixels of the 2D world")
        .shown_as("X,Y,W,H");
    render
        .custom(
            "--size",
            [&options](const std::string& text) { return take_size(text, options.view.size); },
            "The drawing's size, without its legend")
        .shown_as("WxH");
    render.option("--over", options.background, "A PNG or JPEG picture to draw over")
        .shown_as("FILE");
}

}  // namespace bitstep::cli
