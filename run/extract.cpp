#include "run/extract.hpp"

#include "core/parallel.hpp"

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

/// One field's selected cells, as they are stored.
class FieldReader {
 public:
  FieldReader(LoadedGrid& grid, FieldId field, const Selection& cells)
      : engine_(grid.engine()),
        layout_(grid.equation().layout_of(field)),
        stored_(grid.equation().stored.place_of(cells)) {
    const FieldSpec& spec = grid.equation().fields()[field];
    if (spec.lifetime == Lifetime::result) {
      grid.work_out(field);
    }
    array_ = grid.array_of(field);
    if (reads_along_z() && spec.lifetime != Lifetime::constant) {
      engine_.renew_ghosts(array_);
    }
    for (int axis = 0; axis < 2 && spec.window; ++axis) {
      stored_[axis].first -= (*spec.window)[axis].begin;
    }
  }

  /// A batch has at most so many positions along z, so that it takes little memory.
  Index most_positions() const {
    constexpr Index batch_cells = Index{1} << 22;
    const Index cells = reads_along_z() ? layout_.rows * layout_.pitch : plane_cells();
    return stored_[2].stride > 1 ? 1 : std::max<Index>(batch_cells / cells, 1);
  }

  /// Takes in the cells of some positions along z, and returns how many those are.
  Index read(Range positions) {
    const Index cells = positions.size() * plane_cells();
    batch_.resize(cells * layout_.value_bytes);
    with_element(layout_, [&]<class Stored>(Stored) {
      gather(positions, reinterpret_cast<Stored*>(batch_.data()));
    });
    return cells;
  }

  /// Returns a cell of the last batch.
  double at(Index cell) const {
    double value = 0;
    with_element(layout_, [&]<class Stored>(Stored) {
      value = static_cast<double>(reinterpret_cast<const Stored*>(batch_.data())[cell]);
    });
    return value;
  }

 private:
  bool reads_along_z() const { return layout_.other_side[2] != 0; }
  Index plane_cells() const { return stored_[0].count * stored_[1].count; }

  template <class T>
  void gather(Range positions, T* packed) const {
    const Strided& along_z = stored_[2];
    const Range planes{along_z.at(positions.begin), along_z.at(positions.end - 1) + 1};
    const auto gather_from = [&](Range held, const std::byte* data, Range part) {
      const PlaneRing<const T> ring{reinterpret_cast<const T*>(data), layout_.rows * layout_.pitch,
                                    static_cast<int>(held.begin), static_cast<int>(held.size())};
      run_on_host(Gather<T>{stored_, part, layout_.on_grid(ring),
                            packed + (part.begin - positions.begin) * plane_cells()});
    };
    if (!reads_along_z()) {
      engine_.inspect(array_, planes, [&](Range held, const std::byte* data) {
        gather_from(held, data, along_z.positions_in(held));
      });
      return;
    }
    // The engine may show a plane and its neighbour at different times.
    const Range around = planes.widened(1);
    std::vector<std::byte> copy(around.size() * layout_.plane_bytes());
    engine_.inspect_with_ghosts(array_, around, [&](Range held, const std::byte* data) {
      const Range bytes = held.within(around, layout_.plane_bytes());
      std::copy_n(data, bytes.size(), &copy[bytes.begin]);
    });
    gather_from(around, copy.data(), positions);
  }

  Engine& engine_;
  const FieldLayout& layout_;
  Selection stored_;
  ArrayId array_;
  std::vector<std::byte> batch_;
};

/// Works out a quantity from the readers' last batches.
template <class T>
void combine(const Quantity& quantity, const std::vector<FieldReader>& readers, double reference,
             std::vector<T>& values) {
  if (!quantity.value) {
    for_each_cell(std::ssize(values), [&, reference](Index cell) {
      values[cell] = static_cast<T>(reference + readers.front().at(cell));
    });
    return;
  }
  for_each_cell(std::ssize(values), [&](Index cell) {
    constexpr std::size_t most_parts = 3;
    std::array<double, most_parts> stored{};
    for (std::size_t i = 0; i < readers.size(); ++i) {
      stored.at(i) = readers[i].at(cell);
    }
    values[cell] = static_cast<T>(quantity.value({stored.data(), readers.size()}));
  });
}

}  // namespace

template <class T>
void add_reference(std::span<T> values, double reference) {
  for_each_cell(std::ssize(values), [values, reference](Index cell) {
    values[cell] = static_cast<T>(reference + static_cast<double>(values[cell]));
  });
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
  const Range own = equation.stored.place_of(cells)[2].positions_in(grid.engine().owned());
  const Index batch = readers.front().most_positions();
  const double reference = equation.fields()[quantity.parts.front()].reference;
  std::vector<T> values;
  for (Index first = own.begin; first < own.end; first += batch) {
    const Range positions = own.clipped({first, first + batch});
    for (FieldReader& reader : readers) {
      values.resize(reader.read(positions));
    }
    combine(quantity, readers, reference, values);
    take(positions, values);
  }
}

template void add_reference(std::span<float>, double);
template void add_reference(std::span<double>, double);
template void extract(LoadedGrid&, const Quantity&, const Selection&, const TakeValues<float>&);
template void extract(LoadedGrid&, const Quantity&, const Selection&, const TakeValues<double>&);

}  // namespace spillway
