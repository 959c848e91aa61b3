#pragma once

#include <optional>

#include "io/output/canvas.hpp"
#include "io/output/preview.hpp"

namespace spillway {

enum class Marker { source, receiver };

inline constexpr Colour source_colour{230, 20, 20};

Colour material_colour(int label);

/// Around the pixel at x, y.
void draw_marker(Canvas& canvas, int x, int y, Marker marker);

/// Names a preview's materials and markers, if it has any.
class Legend {
 public:
  explicit Legend(const Preview& preview);

  int width() const;
  int height() const;
  void draw(Canvas& canvas, int left, int top) const;

 private:
  struct Entry {
    std::string name;
    std::optional<Colour> colour;
    std::optional<Marker> marker;
  };

  std::vector<Entry> entries_;
};

}  // namespace spillway
