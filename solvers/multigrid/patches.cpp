#include "solvers/multigrid/patches.hpp"

namespace spillway::multigrid {
namespace {

/// This is enough for random voxels. A small grid can afford a patch for every voxel.
Index room_for(const Layout& layout, int kinds) {
  constexpr Index small_grid = Index{1} << 20;
  const Index voxels = Index{std::min(layout.nx, block_side)} * std::min(layout.ny, block_side);
  const bool is_small = layout.plane_cells() * layout.nz <= small_grid;
  return is_small ? voxels : std::min(voxels, Index{8} << std::clamp(kinds - 1, 0, 3));
}

FieldSpec doubles(const std::string& name, Lifetime lifetime, Index count, const Layout& layout) {
  return {.name = name,
          .lifetime = lifetime,
          .element = Element::float64,
          .window = Window{Range{0, count}, {0, 1}, layout.planes()}};
}

}  // namespace

Patches::Patches(Equation& equation, int kinds)
    : equation_(equation),
      shape_{equation.stored.layout,
             static_cast<int>(ceil_div(equation.stored.layout.nx, block_side))},
      mean_room_(room_for(shape_.layout, kinds)),
      patches_(equation.add_field(
          {.name = "patch", .lifetime = Lifetime::carried, .element = Element::label})),
      firsts_(equation.add_field(
          doubles("first_patch", Lifetime::carried, shape_.squares() + 1, shape_.layout))) {}

FieldId Patches::add_values(const std::string& name) const {
  return equation_.add_field(
      doubles(name, Lifetime::carried, products() + mean_room_ * shape_.squares(), shape_.layout));
}

FieldId Patches::add_products() const {
  return equation_.add_field(
      doubles("products", Lifetime::temporary, product_count * shape_.squares(), shape_.layout));
}

void Patches::declare(Stage& stage) const {
  stage.reads.push_back({patches_, Reach{}.of_labels()});
  stage.reads.push_back({firsts_});
}

PatchMap Patches::in(const StageCall& call) const {
  return {shape_.layout, shape_.squares_across, call.read<Label>(patches_),
          call.read<double>(firsts_)};
}

Stage Patches::mask_labels(FieldId labels, FieldId result, Label blank) const {
  const auto launch = [=, this](StageCall& call) {
    const Layout& layout = shape_.layout;
    call.launch(MaskLabels{{static_cast<int>(layout.pitch), layout.ny, call.planes()},
                           call.read<Label>(patches_),
                           call.read<Label>(labels),
                           call.write<Label>(result),
                           blank});
  };
  return {{{patches_, Reach{}.of_labels()}, {labels, Reach{}.of_labels()}}, {result}, launch};
}

Index Patches::mark_layer(Index layer, const std::function<bool(Index)>& wanted) {
  const Aggregates& aggregates = *aggregates_;
  Index most = 0;
  for (int z = 0; z < block_side; ++z) {
    const auto mark = [&](Index most_in_square) {
      Index count = 0;
      for (Index square = 0; square < shape_.squares(); ++square) {
        const Range numbers = aggregates.in_square(square, layer * block_side);
        const Index limit = count + most_in_square;
        for (Index number = numbers.begin; number < numbers.end; ++number) {
          const bool has =
              aggregates[number].voxels.planes[z] != 0 && count < limit && wanted(number);
          planes_[number] =
              static_cast<std::uint8_t>((planes_[number] & ~(1 << z)) | int{has} << z);
          count += has ? 1 : 0;
        }
      }
      return count;
    };
    const Index count = mark(Index{block_side} * block_side);
    most = std::max(most, count <= mean_room_ * shape_.squares() ? count : mark(mean_room_));
  }
  return most;
}

template <class Visit>
void Patches::for_each_patch(Index z, const Visit& visit) const {
  const Index end = aggregates_->in_square(shape_.squares() - 1, z).end;
  Index place = products();
  for (Index number = aggregates_->in_square(0, z).begin; number < end; ++number) {
    if (has_patch(number, z)) {
      visit(number, place++);
    }
  }
}

/// Where a plane is too crowded, the smallest aggregates take the largest one's correction.
void Patches::paint_plane(Index z, const std::function<bool(Index)>& wanted, unsigned held_faces,
                          Label* cells) const {
  const Edges edges{.layout = shape_.layout, .watched_faces = held_faces};
  if (edges.faces_at(2, static_cast<int>(z)) != 0) {
    return;
  }
  Index block = -1;
  int count = 0;
  Label patch = 0;
  const auto begins = [&](Index number) {
    count = (*aggregates_)[number].block == block ? count : 0;
    block = (*aggregates_)[number].block;
    patch = static_cast<Label>(has_patch(number, z) ? count++ : 0);
    return wanted(number);
  };
  aggregates_->for_each_voxel(z, begins, [&](Index, int x, int y) {
    const bool is_held = held_faces != 0 && (edges.faces_at(0, x) | edges.faces_at(1, y)) != 0;
    cells[y * shape_.layout.pitch + x] = is_held ? no_patch : patch;
  });
}

void Patches::assign(FieldStore& store, const Aggregates& aggregates,
                     const std::function<bool(Index)>& wanted, unsigned held_faces) {
  aggregates_ = &aggregates;
  planes_.assign(aggregates.size(), 0);
  std::vector<Index> fullest(store.ranks().leads() ? aggregates.blocks()[2] : 0);
  parallel_for(std::ssize(fullest), 64 * aggregates.size(),
               [&](Index layer) { fullest[layer] = mark_layer(layer, wanted); });
  used_bytes_ = store.ranks().most(products() + (fullest.empty() ? 0 : std::ranges::max(fullest))) *
                Index{sizeof(double)};
  paint_from_lead(store, patches_, shape_.layout.plane_stride(), no_patch,
                  [&](Index z, Label* cells) { paint_plane(z, wanted, held_faces, cells); });
  paint_from_lead(store, firsts_, shape_.squares() + 1, 0.0, [&](Index z, double* firsts) {
    firsts[0] = static_cast<double>(products());
    for (Index square = 0; square < shape_.squares(); ++square) {
      const Range numbers = aggregates.in_square(square, z);
      firsts[square + 1] = firsts[square];
      for (Index number = numbers.begin; number < numbers.end; ++number) {
        firsts[square + 1] += has_patch(number, z) ? 1 : 0;
      }
    }
  });
}

Patches::Sums Patches::gather(FieldStore& store, FieldId values) const {
  Sums sums{Vector(aggregates_->size())};
  read_on_lead(store, values, used_bytes_, [&](Range planes, auto data) {
    const auto plane = [&](Index z) {
      return reinterpret_cast<const double*>(data.first + (z - planes.begin) * data.stride);
    };
    const Range layers{planes.begin / block_side, ceil_div(planes.end, block_side)};
    parallel_for(layers.size(), planes.size() * used_bytes_, [&](Index i) {
      const Index first = (layers.begin + i) * block_side;
      const Range own = planes.clipped({first, first + block_side});
      for (Index z = own.begin; z < own.end; ++z) {
        for_each_patch(z, [&, patches = plane(z)](Index number, Index place) {
          sums.by_aggregate[number] += patches[place];
        });
      }
    });
    for (Index z = planes.begin; z < planes.end; ++z) {
      for (Index place = 0; place < products(); ++place) {
        sums.products[place % product_count] += plane(z)[place];
      }
    }
  });
  return sums;
}

void Patches::scatter(FieldStore& store, FieldId values, const Vector& by_aggregate) const {
  paint_from_lead(store, values, used_bytes_ / Index{sizeof(double)}, 0.0,
                  [&](Index z, double* patches) {
                    for_each_patch(z, [&](Index number, Index place) {
                      patches[place] = by_aggregate.empty() ? 0 : by_aggregate[number];
                    });
                  });
}

}  // namespace spillway::multigrid
