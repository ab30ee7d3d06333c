// What the benchmarks ask of a collision library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "bitstep/collision/query.hpp"
#include "stage.hpp"

namespace bitstep::bench {

/// Two items that penetrate, by their indices on the stage.
struct Touch {
    std::uint32_t a = 0;
    std::uint32_t b = 0;
    double depth = 0;
};

class Library {
public:
    virtual ~Library() = default;

    /// Hands over the turn, and finds a manifold for each pair that penetrates. This is timed.
    virtual void pass(const Turn& turn) = 0;
    /// What the last pass found.
    [[nodiscard]] virtual std::vector<Touch> touches() const = 0;
    /// Finds each ray's nearest hit, and counts the rays that have one. Nothing if it has no rays.
    virtual std::optional<std::size_t> cast(std::span<const Ray> /*rays*/) { return std::nullopt; }
};

/// A library at one of its settings.
struct Entrant {
    const char* name;
    std::unique_ptr<Library> (*load)(const Stage& stage);
};

template <class Kind, auto... settings>
std::unique_ptr<Library> load(const Stage& stage) {
    return std::make_unique<Kind>(stage, settings...);
}

// A peer that was not found when the benchmarks were built has no settings.
std::vector<Entrant> bullet_settings();
std::vector<Entrant> fcl_settings();
std::vector<Entrant> jolt_settings();

template <class Real>
Real real(Fixed value) {
    return static_cast<Real>(value.raw()) / Fixed::raw_one;
}

/// As a peer's vector type.
template <class Vector, class Real = float>
Vector vector_of(const Vec3& v) {
    return Vector(real<Real>(v.x), real<Real>(v.y), real<Real>(v.z));
}

/// x, y, z and w.
template <class Real = float>
std::array<Real, 4> parts_of(const Quat& rotation) {
    const auto part = [&](std::size_t at) {
        return static_cast<Real>(rotation.raw()[at]) / static_cast<Real>(Quat::raw_one);
    };
    return {part(0), part(1), part(2), part(3)};
}

}  // namespace bitstep::bench
