#pragma once

#include "solvers/sections/image.hpp"
#include "solvers/sections/pattern.hpp"

namespace spillway::heat {

/// All that heats the cells from within, in W/m^3.
struct Sources {
  InputField field;
  std::optional<Signal> field_factor;  ///< Those of its formula's factors that are in t alone.
  std::optional<Drive> moving;         ///< What no such product can give.
  Signal history;                      ///< A factor on both.

  /// A material's own, where that is the same throughout it.
  struct Own {
    int label;
    Signal density;
    Signal history;
  };
  std::vector<Own> own;

  /// Whether the field and its history are all.
  bool is_plain() const { return !field_factor && !moving && own.empty(); }
  bool has_field() const { return field.extremes().min != 0 || field.extremes().max != 0; }
  std::vector<const Signal*> signals() const;
};

struct Material;

/// `tables` are those of the image's materials.
Sources read_sources(const DeckValue& heat, const Signal& history,
                     const std::vector<DeckValue>& tables, const std::vector<Material>& materials,
                     const Grid& grid, std::optional<Image>& image);

}  // namespace spillway::heat
