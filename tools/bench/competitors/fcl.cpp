// FCL, with one dynamic tree for movers and one for scenery.
#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/narrowphase/collision.h>

#include <numbers>

#include "library.hpp"

namespace bitstep::bench {
namespace {

std::shared_ptr<fcl::CollisionGeometryd> fcl_shape(const Shape& shape) {
    if (const auto* box = std::get_if<Box>(&shape)) {
        return std::make_shared<fcl::Boxd>(vector_of<fcl::Vector3d, double>(box->half_extents * 2));
    }
    if (const auto* capsule = std::get_if<Capsule>(&shape)) {
        return std::make_shared<fcl::Capsuled>(real<double>(capsule->radius),
                                               2 * real<double>(capsule->half_height));
    }
    return std::make_shared<fcl::Sphered>(real<double>(std::get<Sphere>(shape).radius));
}

class Fcl final : public Library {
public:
    explicit Fcl(const Scenario& scenario)
        : origin_(scenario.origin), bodies_(scenario.items.size()) {
        std::vector<fcl::CollisionObjectd*> movers;
        std::vector<fcl::CollisionObjectd*> scenery;
        for (std::uint32_t index = 0; index < bodies_.size(); ++index) {
            const Item& item = scenario.items[index];
            (item.role == ColliderRole::scenery ? scenery : movers).push_back(create(index, item));
        }
        movers_.registerObjects(movers);
        scenery_.registerObjects(scenery);
        movers_.setup();
        scenery_.setup();
    }

    void pass(const TickChanges& changes) override {
        for (const auto& [index, item] : changes.replacements) {
            movers_.unregisterObject(bodies_[index].object.get());
            movers_.registerObject(create(index, item));
        }
        for (const Move& move : changes.moves) place(*bodies_[move.index].object, move);
        movers_.update();
        contacts_.clear();
        movers_.collide(this, on_candidate);
        movers_.collide(&scenery_, this, on_candidate);
    }

    [[nodiscard]] std::vector<FoundPair> contacts() const override { return contacts_; }

private:
    struct FclBody {
        std::uint32_t index = 0;
        std::unique_ptr<fcl::CollisionObjectd> object;
    };

    static std::uint32_t index_of(const fcl::CollisionObjectd& object) {
        return static_cast<const FclBody*>(object.getUserData())->index;
    }

    static bool on_candidate(fcl::CollisionObjectd* a, fcl::CollisionObjectd* b, void* context) {
        Fcl& self = *static_cast<Fcl*>(context);
        self.result_.clear();
        if (fcl::collide(a, b, self.one_contact_, self.result_) > 0) {
            const double depth = self.result_.getContact(0).penetration_depth;
            self.contacts_.push_back({index_of(*a), index_of(*b), depth});
        }
        return false;  // Go on to the next candidate.
    }

    void place(fcl::CollisionObjectd& object, const Move& move) const {
        const auto [x, y, z, w] = parts_of<double>(move.rotation);
        fcl::Quaterniond rotation{w, x, y, z};
        if (object.getNodeType() == fcl::GEOM_CAPSULE) rotation *= z_to_y_;
        object.setTransform(rotation, vector_of<fcl::Vector3d, double>(move.position - origin_));
        object.computeAABB();
    }

    fcl::CollisionObjectd* create(std::uint32_t index, const Item& item) {
        FclBody& body = bodies_[index];
        body = {index, std::make_unique<fcl::CollisionObjectd>(fcl_shape(item.placed.shape))};
        body.object->setUserData(&body);
        place(*body.object, {index, item.placed.position, item.placed.rotation});
        return body.object.get();
    }

    // FCL's capsules lie along Z.
    const fcl::Quaterniond z_to_y_{fcl::AngleAxisd{-std::numbers::pi / 2, fcl::Vector3d::UnitX()}};
    const fcl::CollisionRequestd one_contact_{1, true};
    Vec3 origin_;
    std::vector<FclBody> bodies_;
    fcl::DynamicAABBTreeCollisionManagerd movers_;
    fcl::DynamicAABBTreeCollisionManagerd scenery_;
    fcl::CollisionResultd result_;
    std::vector<FoundPair> contacts_;
};

}  // namespace

std::vector<LibraryConfig> fcl_settings() {
    return {{"FCL", load<Fcl>}};
}

}  // namespace bitstep::bench
