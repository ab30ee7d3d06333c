#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bitstep/movement/components.hpp"
#include "movement/bounds.hpp"
#include "movement/shared_chunks.hpp"

namespace bitstep::movement {

/// The map's glyphs, and bit masks of its solid cells for sweeps. It is kept in square chunks that
/// copies of the map share until one of them writes.
class TileMap {
public:
    TileMap() = default;
    /// Short rows are padded with empty cells.
    TileMap(std::span<const std::u32string> rows, const std::optional<Solids>& solids);

    [[nodiscard]] std::int32_t width() const { return size_[x_axis]; }
    [[nodiscard]] std::int32_t height() const { return size_[y_axis]; }
    [[nodiscard]] Glyph cell(std::int32_t x, std::int32_t y) const;
    void set_cell(std::int32_t x, std::int32_t y, Glyph glyph);
    [[nodiscard]] std::vector<Cell> cells_in(const Bounds& area) const;

    /// The gap to the solid cells ahead of `mover`, or `limit` if that is less.
    [[nodiscard]] Pixels gap(const Bounds& mover, Heading heading, Pixels limit) const;

    /// A quick test that `area` holds no solid cell. It may say no when it is not sure.
    [[nodiscard]] bool is_surely_open(const Bounds& area) const;
    /// The memory that `is_surely_open` will wait for, or null.
    [[nodiscard]] std::array<const void*, 2> memory_near(const Bounds& area) const;
    /// The same for `gap`, which would otherwise wait for these one after another.
    [[nodiscard]] std::array<const void*, 3> memory_for_gaps(const Bounds& area) const;

private:
    static constexpr int chunk_bits = 6;
    static constexpr int chunk_side = 1 << chunk_bits;

    /// A bit for each cell of a chunk, in lines that run along one axis.
    struct Lines {
        std::array<std::uint64_t, chunk_side> each{};
        std::uint64_t united = 0;

        void set(std::int32_t line, std::int32_t place, bool solid);
        [[nodiscard]] std::uint64_t unite(std::int64_t first, std::int64_t last) const;
    };
    enum Mask : std::uint8_t {
        solids_along_x,
        walls_along_x,
        walls_along_y,
        one_ways_along_y,
        mask_count
    };
    using Glyphs = std::array<std::array<Glyph, chunk_side>, chunk_side>;

    /// Columns or rows, with both ends included.
    struct Run {
        std::int64_t first;
        std::int64_t last;
    };

    [[nodiscard]] std::int64_t cell_of(Pixels pixel) const;
    [[nodiscard]] std::size_t chunk_index(std::int64_t chunk_x, std::int64_t chunk_y) const;
    [[nodiscard]] const void* line_at(Mask mask, const Offset& pixel) const;
    void write(std::int32_t x, std::int32_t y, std::u32string_view glyphs);
    [[nodiscard]] std::int64_t first_wall(Heading heading, Run ahead, Run lane) const;
    [[nodiscard]] std::int64_t first_set(Mask mask, Heading heading, Run ahead, Run lane) const;
    [[nodiscard]] std::uint64_t unite_lane(Mask mask, std::int64_t chunk_along, Run lane) const;

    std::optional<Solids> solids_;
    std::array<std::int32_t, 2> size_{};
    std::int32_t chunks_wide_ = 0;
    /// The power of two that the tile size is, or -1.
    int tile_shift_ = -1;
    SharedChunks<Glyphs> glyphs_;
    std::array<SharedChunks<Lines>, mask_count> masks_;
};

}  // namespace bitstep::movement
