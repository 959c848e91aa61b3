#pragma once

#include "run/loaded_grid.hpp"

namespace spillway {

/// Positions in a selection, along the storage axes y and z.
struct Parcel {
  Range rows;
  Range planes;
};

/// Reads one field's selected cells between passes, as they are stored. Every rank makes one.
class FieldReader {
 public:
  FieldReader(LoadedGrid& grid, FieldId field, const Selection& cells);

  /// The most cells in a parcel, so that it takes little memory.
  Index most_cells() const;
  /// Takes in a parcel's cells, in the order of the user's files.
  void read(const Parcel& parcel);

  /// Returns a cell of the last parcel.
  double at(Index cell) const {
    double value = 0;
    with_element(layout_, [&]<class Stored>(Stored) {
      value = static_cast<double>(reinterpret_cast<const Stored*>(parcel_)[cell]);
    });
    return value;
  }

 private:
  bool reads_neighbours() const { return layout_.other_side[1] != 0 || layout_.other_side[2] != 0; }
  Range bytes_of_rows(Range rows) const;
  /// Takes in the parcel's cells at some of its `positions` along z.
  void read_part(const Parcel& parcel, Range positions);
  void read_with_neighbours(const Parcel& parcel, Range positions);
  /// `data` holds some planes, from the stored row `first_row` on.
  void gather(const Parcel& parcel, Range positions, const FieldLayout& layout, Range held,
              Index first_row, StripsAt<const std::byte> data);

  Engine& engine_;
  const FieldLayout& layout_;
  bool swapped_;
  Selection stored_;
  ArrayId array_;
  std::vector<std::byte> own_memory_;
  std::byte* parcel_ = nullptr;
};

/// Larger parcels would only take more memory.
inline constexpr Index usual_parcel_cells = Index{1} << 22;

}  // namespace spillway
