#include "run/extract.hpp"

#include "core/parallel.hpp"
#include "run/field_reader.hpp"

namespace spillway {
namespace {

/// Calls `work(cell)` for each of so many cells, on many threads.
template <class Work>
void for_each_cell(Index cells, const Work& work) {
  constexpr Index piece = Index{1} << 14;
  parallel_for(ceil_div(cells, piece), cells, [&](Index number) {
    const Index end = std::min((number + 1) * piece, cells);
    for (Index cell = number * piece; cell < end; ++cell) {
      work(cell);
    }
  });
}

/// Cuts a rank's `planes` of a selection into parcels of up to about `most` cells, in the order of
/// the user's files.
std::vector<Parcel> parcels_of(const Selection& stored, Range planes, bool swapped, Index most) {
  const Index all_rows = stored[1].count;
  const Index lines = std::max<Index>(most / stored[0].count, 1);
  const Index rows =
      swapped ? std::max<Index>(lines / std::max<Index>(planes.size(), 1), 1) : all_rows;
  const Index depth = std::max<Index>(lines / rows, 1);
  std::vector<Parcel> parcels;
  for (Index y = 0; y < all_rows; y += rows) {
    for (Index z = planes.begin; z < planes.end; z += depth) {
      parcels.push_back({{y, std::min(y + rows, all_rows)}, planes.clipped({z, z + depth})});
    }
  }
  return parcels;
}

/// The stretches of the whole selection, in the user's C order, that a parcel's cells fill in turn.
std::vector<Range> runs_of(const Selection& stored, const Parcel& parcel, bool swapped) {
  const Index columns = stored[0].count;
  if (!swapped) {
    return {parcel.planes.within({}, stored[1].count * columns)};
  }
  if (parcel.planes.size() == stored[2].count) {
    return {parcel.rows.within({}, stored[2].count * columns)};
  }
  std::vector<Range> runs;
  for (Index row = parcel.rows.begin; row < parcel.rows.end; ++row) {
    const Index before = row * stored[2].count;
    runs.push_back(
        {(before + parcel.planes.begin) * columns, (before + parcel.planes.end) * columns});
  }
  return runs;
}

/// Works out a quantity from the readers' last parcels, from their cell `first` on.
template <class T>
void combine(const Quantity& quantity, const std::vector<FieldReader>& readers, double reference,
             Index first, std::vector<T>& values) {
  if (!quantity.value) {
    for_each_cell(std::ssize(values), [&, reference, first](Index cell) {
      values[cell] = static_cast<T>(reference + readers.front().at(first + cell));
    });
    return;
  }
  for_each_cell(std::ssize(values), [&](Index cell) {
    constexpr std::size_t most_parts = 16;
    std::array<double, most_parts> stored;
    for (std::size_t i = 0; i < readers.size(); ++i) {
      stored.at(i) = readers[i].at(first + cell);
    }
    values[cell] = static_cast<T>(quantity.value({stored.data(), readers.size()}));
  });
}

}  // namespace

template <class T>
std::vector<std::byte> users_values(std::span<const T> stored, const Triple<Index>& shape,
                                    bool swapped, double reference) {
  std::vector<std::byte> bytes(stored.size_bytes());
  parallel_for(shape[1] * shape[2], std::ssize(stored), [&](Index row) {
    const Index source = swapped ? row % shape[1] * shape[2] + row / shape[1] : row;
    const std::span<const T> cells = stored.subspan(source * shape[0], shape[0]);
    std::ranges::transform(
        cells, reinterpret_cast<T*>(bytes.data()) + row * shape[0],
        [&](T value) { return static_cast<T>(reference + static_cast<double>(value)); });
  });
  return bytes;
}

template <class T>
void extract(LoadedGrid& grid, const Quantity& quantity, const Selection& cells,
             const TakeValues<T>& take) {
  std::vector<FieldReader> readers;
  readers.reserve(quantity.parts.size());
  for (const FieldId field : quantity.parts) {
    readers.emplace_back(grid, field, cells);
  }
  const Equation& equation = grid.equation();
  const Selection stored = equation.stored.place_of(cells);
  const bool swapped = equation.stored.layout.swapped();
  const double reference = equation.fields()[quantity.parts.front()].reference;
  const Index most = std::ranges::min_element(readers, {}, &FieldReader::most_cells)->most_cells();
  std::vector<T> values;
  for (const Parcel& parcel :
       parcels_of(stored, stored[2].positions_in(grid.engine().owned()), swapped, most)) {
    for (FieldReader& reader : readers) {
      reader.read(parcel);
    }
    Index done = 0;
    for (const Range run : runs_of(stored, parcel, swapped)) {
      for (Index first = run.begin; first < run.end; first += usual_parcel_cells) {
        values.resize(std::min(usual_parcel_cells, run.end - first));
        combine(quantity, readers, reference, done, values);
        take(first, values);
        done += std::ssize(values);
      }
    }
  }
}

template std::vector<std::byte> users_values(std::span<const float>, const Triple<Index>&, bool,
                                             double);
template std::vector<std::byte> users_values(std::span<const double>, const Triple<Index>&, bool,
                                             double);
template void extract(LoadedGrid&, const Quantity&, const Selection&, const TakeValues<float>&);
template void extract(LoadedGrid&, const Quantity&, const Selection&, const TakeValues<double>&);

}  // namespace spillway
