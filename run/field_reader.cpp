#include "run/field_reader.hpp"

namespace spillway {
namespace {

Range cells_spanned(const Strided& along, Range positions) {
  return {along.at(positions.begin), along.at(positions.end - 1) + 1};
}

}  // namespace

FieldReader::FieldReader(LoadedGrid& grid, FieldId field, const Selection& cells)
    : engine_(grid.engine()),
      layout_(grid.equation().layout_of(field)),
      swapped_(grid.equation().stored.layout.swapped()),
      stored_(grid.equation().stored.place_of(cells)),
      array_(grid.array_of(field)) {
  const FieldSpec& spec = grid.equation().fields()[field];
  if (spec.lifetime == Lifetime::result) {
    grid.work_out(field);
  }
  if (layout_.other_side[2] != 0 && spec.lifetime != Lifetime::constant) {
    engine_.renew_ghosts(array_);
  }
  for (int axis = 0; axis < 2 && spec.window; ++axis) {
    stored_[axis].first -= (*spec.window)[axis].begin;
  }
}

Index FieldReader::most_cells() const {
  // A swapped parcel takes a strip of every plane, and a disk needs long ones.
  const Index idle_cells = std::ssize(engine_.idle_memory(array_)) / layout_.value_bytes;
  return std::max(usual_parcel_cells, swapped_ ? idle_cells : 0);
}

Range FieldReader::bytes_of_rows(Range rows) const {
  return rows.within({}, layout_.pitch * layout_.value_bytes);
}

void FieldReader::read(const Parcel& parcel) {
  const Index bytes =
      stored_[0].count * parcel.rows.size() * parcel.planes.size() * layout_.value_bytes;
  const std::span<std::byte> idle = engine_.idle_memory(array_);
  own_memory_.resize(bytes > std::ssize(idle) ? bytes : 0);
  parcel_ = own_memory_.empty() ? idle.data() : own_memory_.data();

  // Planes that lie far apart are read one by one, and a copy with neighbours is kept small.
  const Index stride = stored_[2].stride;
  const Index span_cells = cells_spanned(stored_[1], parcel.rows).size() * layout_.pitch * stride;
  const Index most = reads_neighbours() ? usual_parcel_cells / span_cells : parcel.planes.size();
  const Index together = stride > (swapped_ ? 4 : 1) ? 1 : std::max<Index>(most, 1);
  for (Index first = parcel.planes.begin; first < parcel.planes.end; first += together) {
    const Range positions = parcel.planes.clipped({first, first + together});
    reads_neighbours() ? read_with_neighbours(parcel, positions) : read_part(parcel, positions);
  }
}

void FieldReader::read_part(const Parcel& parcel, Range positions) {
  const Range rows = cells_spanned(stored_[1], parcel.rows);
  engine_.inspect_strips(array_, {cells_spanned(stored_[2], positions), bytes_of_rows(rows)},
                         [&](Range held, StripsAt<const std::byte> data) {
                           gather(parcel, stored_[2].positions_in(held), layout_, held, rows.begin,
                                  data);
                         });
}

/// The engine may show a plane and its neighbour at different times, so this takes a copy.
void FieldReader::read_with_neighbours(const Parcel& parcel, Range positions) {
  const Reach reach = layout_.reach_on_grid();
  const auto around = [&](int axis, Range cells) {
    // A cubic at the first node goes through the four values above it.
    const Index most = std::max(reach.down[axis], reach.up[axis]);
    return Range{cells.begin - most, cells.end + (layout_.cubic_axis == axis ? 3 : most)};
  };
  const Range planes = around(2, cells_spanned(stored_[2], positions));
  const Range rows = around(1, cells_spanned(stored_[1], parcel.rows));
  const Index stride = bytes_of_rows(rows).size();
  std::vector<std::byte> copy(planes.size() * stride);
  FieldLayout unwrapped = layout_;
  const bool wraps = layout_.axes[1].ends == Axis::Ends::periodic && layout_.other_side[1] != 0;
  unwrapped.axes[1].ends = wraps ? Axis::Ends::ghosts : layout_.axes[1].ends;
  for (const Index shift : {Index{0}, layout_.rows, -layout_.rows}) {
    const Range part = Range{rows.begin + shift, rows.end + shift}.clipped({0, layout_.rows});
    if (part.empty() || (shift != 0 && !wraps)) {
      continue;
    }
    const Index offset = bytes_of_rows({0, part.begin - shift - rows.begin}).size();
    engine_.inspect_strips(
        array_, {planes, bytes_of_rows(part)}, [&](Range held, StripsAt<const std::byte> data) {
          for (Index z = held.begin; z < held.end; ++z) {
            std::copy_n(data.first + (z - held.begin) * data.stride, bytes_of_rows(part).size(),
                        &copy[(z - planes.begin) * stride + offset]);
          }
        });
  }
  gather(parcel, positions, unwrapped, planes, rows.begin, {copy.data(), stride});
}

void FieldReader::gather(const Parcel& parcel, Range positions, const FieldLayout& layout,
                         Range held, Index first_row, StripsAt<const std::byte> data) {
  with_element(layout, [&]<class T>(T) {
    const PlaneRing<const T> ring{reinterpret_cast<const T*>(data.first) - first_row * layout.pitch,
                                  data.stride / Index{sizeof(T)}, static_cast<int>(held.begin),
                                  static_cast<int>(held.size())};
    const Index together = swapped_ ? 1 : parcel.rows.size();
    for (Index row = 0; row < parcel.rows.size(); row += together) {
      const Selection cells{stored_[0],
                            {stored_[1].at(parcel.rows.begin + row), together, stored_[1].stride},
                            stored_[2]};
      const Index rows_before =
          row * parcel.planes.size() + (positions.begin - parcel.planes.begin) * together;
      run_on_host(Gather<T>{cells, positions, layout.on_grid(ring),
                            reinterpret_cast<T*>(parcel_) + rows_before * stored_[0].count});
    }
  });
}

}  // namespace spillway
