#include "solvers/multigrid/aggregates.hpp"

#include <cstring>
#include <set>

#include "core/errors.hpp"
#include "core/scan.hpp"

namespace spillway::multigrid {
namespace {

using Word = VoxelSet::Word;

/// Finds the aggregates of one block after another.
class Splitter {
 public:
  Splitter(const Kinds& kinds, Index pitch, Index stride)
      : kinds_(kinds), pitch_(pitch), stride_(stride) {}

  std::vector<Aggregate> found;
  LabelCounts counts{};

  /// The block has so many voxels along each axis, from `labels` on.
  void split(const Label* labels, const Triple<int>& sides, Index block) {
    sort_by_label(labels, sides);
    const Index first = std::ssize(found);
    for (auto own = labelled_.begin(); own != labelled_.end();) {
      const int kind = kinds_[own->label];
      const auto next = std::stable_partition(
          own, labelled_.end(), [&](const Labelled& other) { return kinds_[other.label] == kind; });
      if (kind != no_kind) {
        add_pieces({own, next}, block);
      }
      own = next;
    }
    std::stable_sort(found.begin() + first, found.end(), [](const auto& one, const auto& other) {
      return one.voxels.size() > other.voxels.size();
    });
  }

 private:
  struct Labelled {
    Label label;
    VoxelSet voxels;
  };

  /// A bit for each byte of a row that holds the label.
  static Word matches(Word row, Label label) {
    constexpr Word low_bits = 0x7F * VoxelSet::first_column;
    const Word differences = row ^ (label * VoxelSet::first_column);
    const Word zero_bytes = ~(((differences & low_bits) + low_bits) | differences | low_bits);
    return (zero_bytes >> 7) * 0x0102040810204080 >> 56;
  }

  void sort_by_label(const Label* labels, const Triple<int>& sides) {
    static_assert(std::endian::native == std::endian::little);
    std::array<std::array<Word, block_side>, block_side> rows{};
    VoxelSet left;
    for (int z = 0; z < sides[2]; ++z) {
      for (int y = 0; y < sides[1]; ++y) {
        const Label* row = labels + z * stride_ + y * pitch_;
        sides[0] == block_side ? std::memcpy(&rows[z][y], row, block_side)
                               : std::memcpy(&rows[z][y], row, sides[0]);
        left.planes[z] |= ((Word{1} << sides[0]) - 1) << (block_side * y);
      }
    }
    for (labelled_.clear(); !left.empty(); left = left.without(labelled_.back().voxels)) {
      const Triple<int> first = left.first();
      const Label label = labels[first[2] * stride_ + first[1] * pitch_ + first[0]];
      VoxelSet voxels;
      for (int z = first[2]; z < sides[2]; ++z) {
        for (int y = 0; y < block_side; ++y) {
          voxels.planes[z] |= matches(rows[z][y], label) << (block_side * y);
        }
      }
      labelled_.push_back({label, voxels & left});
      counts[label] += labelled_.back().voxels.size();
    }
  }

  void add_pieces(std::span<const Labelled> alike, Index block) {
    VoxelSet left;
    for (const Labelled& one : alike) {
      left = left | one.voxels;
    }
    while (!left.empty()) {
      const VoxelSet piece = left.first_piece();
      const auto commonest = std::ranges::max_element(
          alike, {}, [&](const Labelled& one) { return (one.voxels & piece).size(); });
      found.push_back({piece, static_cast<std::uint32_t>(block), commonest->label});
      left = left.without(piece);
    }
  }

  const Kinds& kinds_;
  Index pitch_;
  Index stride_;
  std::vector<Labelled> labelled_;
};

int side_from(Index corner, Index extent) {
  return static_cast<int>(std::min<Index>(block_side, extent - corner));
}

/// Threads take so many blocks at a time.
constexpr Index blocks_in_batch = 1024;

}  // namespace

int count_of(Kinds kinds) {
  std::erase(kinds, no_kind);
  return static_cast<int>(std::set(kinds.begin(), kinds.end()).size());
}

Aggregates::Aggregates(const StoredGrid& stored, Kinds kinds, FieldStore& store, FieldId labels)
    : kinds_(std::move(kinds)), periodic_(stored.edges().periodic) {
  constexpr Index usual_batch_cells = Index{1} << 25;
  const Layout& layout = stored.layout;
  const Index stride = layout.plane_stride();
  for (int axis = 0; axis < 3; ++axis) {
    extent_[axis] = static_cast<int>(stored.grid.shape[layout.user_axis[axis]]);
    blocks_[axis] = static_cast<int>(ceil_div(extent_[axis], block_side));
  }
  const Index batch =
      std::min<Index>(round_up(ceil_div(usual_batch_cells, stride), block_side), extent_[2]);
  std::vector<Label> waiting(store.ranks().leads() ? batch * stride : 0);
  const ScanSubject subject("the image's clusters");
  Scan scan(extent_[2]);
  read_on_lead(store, labels, stride, [&](Range planes, auto data) {
    for (Index z = planes.begin; z < std::min<Index>(planes.end, extent_[2]);) {
      const Range whole =
          Range{z / batch * batch, (z / batch + 1) * batch}.clipped({0, extent_[2]});
      const Range part = whole.clipped({z, planes.end});
      parallel_for(part.size(), part.size() * stride, [&](Index i) {
        std::memcpy(&waiting[(z + i - whole.begin) * stride],
                    data.first + (z + i - planes.begin) * data.stride, stride);
      });
      z = part.end;
      if (z == whole.end) {
        add_layers(layout, whole, waiting.data());
        scan.advance(whole.size());
      }
    }
  });
  if (store.ranks().leads()) {
    all_.shrink_to_fit();
    find_links();
  }
}

double Aggregates::likely_count(const FieldValues& labels, const Kinds& kinds) {
  constexpr int most_samples = 3;
  constexpr Index cells_in_sample = Index{1} << 19;
  const Triple<Index> shape = labels.volume->shape();
  const Index planes = std::min<Index>(shape[2], block_side);
  const Index rows =
      std::min(shape[1], round_up(ceil_div(cells_in_sample, planes * shape[0]), block_side));
  const auto samples =
      static_cast<int>(std::min<Index>(std::max(shape[1] / rows, shape[2] / planes), most_samples));
  std::vector<double> values(planes * rows * shape[0]);
  std::vector<Label> cells(values.size());
  Splitter splitter(kinds, shape[0], rows * shape[0]);
  Index count = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const auto middle = [&](Index length, Index extent) {
      const Index first = (extent - length) * (2 * sample + 1) / (Index{2} * samples);
      return Range{first, first + length};
    };
    labels.key.blame([&] {
      labels.volume->read({middle(rows, shape[1]), middle(planes, shape[2])}, values);
    });
    std::ranges::transform(values, cells.begin(),
                           [](double one) { return static_cast<Label>(one); });
    for (Index y = 0; y < rows; y += block_side) {
      for (Index x = 0; x < shape[0]; x += block_side) {
        splitter.split(&cells[y * shape[0] + x],
                       {side_from(x, shape[0]), side_from(y, rows), static_cast<int>(planes)}, 0);
        count += std::ssize(std::exchange(splitter.found, {}));
      }
    }
  }
  return static_cast<double>(count) * static_cast<double>(cell_count(shape)) /
         static_cast<double>(samples * std::ssize(cells));
}

double Aggregates::block_count(const Triple<Index>& shape) {
  return static_cast<double>(ceil_div(shape[0], block_side) * ceil_div(shape[1], block_side) *
                             ceil_div(shape[2], block_side));
}

Index Aggregates::likely_bytes(double count, const Kinds& kinds) {
  // One kind leaves each aggregate about three links, and more kinds up to three times as many.
  return std::llround((count_of(kinds) > 1 ? 280 : 200) * count);
}

std::optional<Index> Aggregates::find(const Triple<Index>& voxel) const {
  const auto [x, y, z] = voxel;
  const Range numbers = in_square(y / block_side * blocks_[0] + x / block_side, z);
  const Word bit = Word{1} << (y % block_side * block_side + x % block_side);
  for (Index number = numbers.begin; number < numbers.end; ++number) {
    if ((all_[number].voxels.planes[z % block_side] & bit) != 0) {
      return number;
    }
  }
  return std::nullopt;
}

Triple<int> Aggregates::corner_of(Index block) const {
  return {static_cast<int>(block % blocks_[0] * block_side),
          static_cast<int>(block / blocks_[0] % blocks_[1] * block_side),
          static_cast<int>(block / squares() * block_side)};
}

VoxelSet::Word Aggregates::on_face(Index number, int face) const {
  const int axis = face / 2;
  const int position =
      (face % 2 == 0 ? 0 : extent_[axis] - 1) - corner_of(all_[number].block)[axis];
  return Range{0, block_side}.contains(position) ? all_[number].voxels.section(axis, position) : 0;
}

void Aggregates::add_layers(const Layout& layout, Range planes, const Label* labels) {
  const Range blocks{planes.begin / block_side * squares(),
                     ceil_div(planes.end, block_side) * squares()};
  std::vector splitters(ceil_div(blocks.size(), blocks_in_batch),
                        Splitter(kinds_, layout.pitch, layout.plane_stride()));
  parallel_for(std::ssize(splitters), planes.size() * layout.plane_cells(), [&](Index batch) {
    const Index first = blocks.begin + batch * blocks_in_batch;
    for (Index block = first; block < std::min(first + blocks_in_batch, blocks.end); ++block) {
      const auto [x, y, z] = corner_of(block);
      splitters[batch].split(
          labels + (z - planes.begin) * layout.plane_stride() + y * layout.pitch + x,
          {side_from(x, extent_[0]), side_from(y, extent_[1]), side_from(z, extent_[2])}, block);
    }
  });
  Index next = size();
  for (const Splitter& splitter : splitters) {
    all_.insert(all_.end(), splitter.found.begin(), splitter.found.end());
    std::ranges::transform(label_counts_, splitter.counts, label_counts_.begin(), std::plus());
  }
  if (std::max(size(), blocks.end) > std::numeric_limits<std::int32_t>::max()) {
    throw InputError("the image has over 2^31 separate pieces in its blocks; crop it");
  }
  for (Index block = blocks.begin; block < blocks.end; ++block) {
    while (next < size() && all_[next].block == block) {
      ++next;
    }
    firsts_.push_back(static_cast<std::uint32_t>(next));
  }
}

void Aggregates::find_links() {
  const Index blocks = squares() * blocks_[2];
  std::vector<std::vector<Link>> batches(ceil_div(blocks, blocks_in_batch));
  parallel_for(std::ssize(batches), 64 * size(), [&](Index batch) {
    const Index first = batch * blocks_in_batch;
    for (Index block = first; block < std::min(first + blocks_in_batch, blocks); ++block) {
      link_within(in_block(block), batches[batch]);
      for (int axis = 0; axis < 3; ++axis) {
        link_upwards(block, axis, batches[batch]);
      }
    }
  });
  std::size_t count = 0;
  for (const std::vector<Link>& batch : batches) {
    count += batch.size();
  }
  links_.reserve(count);
  for (std::vector<Link>& batch : batches) {
    links_.insert(links_.end(), batch.begin(), batch.end());
    batch = {};
  }
}

void Aggregates::link_within(Range numbers, std::vector<Link>& links) const {
  for (Index low = numbers.begin; low < numbers.end && numbers.size() > 1; ++low) {
    for (int axis = 0; axis < 3; ++axis) {
      VoxelSet above = all_[low].voxels.moved_up(axis).without(all_[low].voxels);
      for (Index high = numbers.begin; high < numbers.end && !above.empty(); ++high) {
        if (const VoxelSet shared = above & all_[high].voxels; !shared.empty()) {
          links.push_back({static_cast<std::uint32_t>(low), static_cast<std::uint32_t>(high),
                           static_cast<std::uint16_t>(shared.size()),
                           static_cast<std::uint8_t>(axis), false});
          above = above.without(shared);
        }
      }
    }
  }
}

void Aggregates::link_upwards(Index block, int axis, std::vector<Link>& links) const {
  const Index stride = axis == 0 ? 1 : (axis == 1 ? blocks_[0] : squares());
  const int corner = corner_of(block)[axis];
  const bool wraps = corner + block_side >= extent_[axis];
  if (wraps && !periodic_[axis]) {
    return;
  }
  const Range lower = in_block(block);
  const Range upper = in_block(block + (wraps ? 1 - blocks_[axis] : 1) * stride);
  for (Index low = lower.begin; low < lower.end; ++low) {
    Word top = all_[low].voxels.section(axis, side_from(corner, extent_[axis]) - 1);
    for (Index high = upper.begin; high < upper.end && top != 0; ++high) {
      if (const Word shared = top & all_[high].voxels.section(axis, 0); shared != 0) {
        links.push_back({static_cast<std::uint32_t>(low), static_cast<std::uint32_t>(high),
                         static_cast<std::uint16_t>(std::popcount(shared)),
                         static_cast<std::uint8_t>(axis), wraps});
        top &= ~shared;
      }
    }
  }
}

}  // namespace spillway::multigrid
