#include "solvers/elastic/marks.hpp"

#include <map>

#include "solvers/elastic/update.hpp"
#include "solvers/propagation/closure.hpp"

namespace spillway::elastic {
namespace {

/// Axes are the user's here.
class Marks final : public Volume {
 public:
  Marks(const Settings& settings, const StoredGrid& stored)
      : shape_(stored.shape), layout_(stored.layout) {
    const auto own_bits = [parted = settings.parted_matter()](const Rock& rock) {
      return static_cast<double>((rock.matter() == parted ? mark::side(0, 0) : 0) |
                                 (rock.matter() == Matter::solid ? 0 : not_solid));
    };
    nodes_ = into_layers(settings.medium.rocks.volume_of(own_bits), stored);
    for (int axis = 0; axis < 3; ++axis) {
      lines_.emplace_back(settings.domain, axis, settings.radius);
    }
  }

  Triple<Index> shape() const override { return shape_; }

  void read(const Block& block, std::span<double> values) override {
    const Range planes = block.z.widened(closure_radius).clipped({0, shape_[2]});
    for (Planes* held : {&of_nodes_, &sides_}) {
      std::erase_if(*held,
                    [&](const auto& plane) { return !planes.widened(1).contains(plane.first); });
    }
    for (Index z = planes.begin; z < planes.end; ++z) {
      find_sides(z);
    }
    parallel_for(block.rows(), 8 * std::ssize(values), [&](Index row) {
      std::ranges::copy(marks_in_row(block.y_of(row), block.z_of(row)), &values[row * shape_[0]]);
    });
  }

 private:
  using Planes = std::map<Index, std::vector<Label>>;

  Label side(int a, int b) const {
    return mark::side(layout_.storage_axis(a), layout_.storage_axis(b));
  }

  const std::vector<Label>& nodes_in(Index z) {
    const auto [place, is_new] = of_nodes_.try_emplace(z);
    if (is_new) {
      std::vector<double> values;
      for (const Block& block : blocks_within(shape_[0], {{0, shape_[1]}, {z, z + 1}})) {
        values.resize(block.rows() * shape_[0]);
        nodes_->read(block, values);
        std::ranges::transform(values, std::back_inserter(place->second),
                               [](double bits) { return static_cast<Label>(bits); });
      }
    }
    return place->second;
  }

  /// A shear stress is on the other side if any of the four nodes around its edge is not solid.
  void find_sides(Index z) {
    if (sides_.contains(z)) {
      return;
    }
    const Index nx = shape_[0];
    const std::array planes{nodes_in(z).data(), nodes_in(std::min(z + 1, shape_[2] - 1)).data()};
    std::vector<Label>& sides = sides_[z] = nodes_in(z);
    const Triple<Label> bits{side(1, 2), side(0, 2), side(0, 1)};
    parallel_for(shape_[1], 8 * std::ssize(sides), [&](Index y) {
      const Index next_row = std::min(y + 1, shape_[1] - 1);
      for (Index x = 0; x < nx; ++x) {
        const auto at = [&](int dx, int dy, int dz) {
          return planes[dz][(dy == 0 ? y : next_row) * nx + std::min(x + dx, nx - 1)];
        };
        const Triple<int> around{at(0, 1, 0) | at(0, 0, 1) | at(0, 1, 1),
                                 at(1, 0, 0) | at(0, 0, 1) | at(1, 0, 1),
                                 at(1, 0, 0) | at(0, 1, 0) | at(1, 1, 0)};
        for (int lacking = 0; lacking < 3; ++lacking) {
          sides[y * nx + x] |=
              ((at(0, 0, 0) | around[lacking]) & not_solid) != 0 ? bits[lacking] : Label{0};
        }
      }
    });
  }

  /// Marks the cells of a row whose side differs from that of the cell `k` further along an axis.
  void mark_cuts(Index y, Index z, int axis, Index k, std::vector<Label>& marks) const {
    // Only cells near a closed face reach further than the order does.
    const Range left_out = std::abs(k) > lines_[axis].radius ? lines_[axis].plain() : Range{};
    const Index i = axis == 1 ? y : z;
    if (axis > 0 && (left_out.contains(i) || !Range{0, shape_[axis]}.contains(i + k))) {
      return;
    }
    Triple<Index> shift{};
    shift[axis] = k;
    const Index nx = shape_[0];
    const Label* own = sides_.at(z).data() + y * nx;
    const Label* other = sides_.at(z + shift[2]).data() + (y + shift[1]) * nx;
    const int sides = side(axis, 0) | side(axis, 1) | side(axis, 2);
    const Label near_cut = mark::near_cut(layout_.storage_axis(axis));
    const Range skipped = axis == 0 ? left_out : Range{};
    const Range columns = Range{-shift[0], nx - shift[0]}.clipped({0, nx});
    for (Index x = columns.begin; x < columns.end; ++x) {
      marks[x] |= ((own[x] ^ other[x + shift[0]]) & sides) != 0 && !skipped.contains(x) ? near_cut
                                                                                        : Label{0};
    }
  }

  std::vector<Label> marks_in_row(Index y, Index z) const {
    const Label* own = sides_.at(z).data() + y * shape_[0];
    std::vector<Label> marks(own, own + shape_[0]);
    for (int axis = 0; axis < 3; ++axis) {
      for (Index k = -closure_radius; k <= closure_radius; ++k) {
        mark_cuts(y, z, axis, k, marks);
      }
    }
    return marks;
  }

  Triple<Index> shape_;
  Layout layout_;
  std::unique_ptr<Volume> nodes_;
  std::vector<ClosedLine> lines_;
  Planes of_nodes_;
  Planes sides_;
};

}  // namespace

std::unique_ptr<Volume> marks_of(const Settings& settings, const StoredGrid& stored) {
  return std::make_unique<Marks>(settings, stored);
}

}  // namespace spillway::elastic
