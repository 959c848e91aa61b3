#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace spillway {

using Colour = std::array<std::uint8_t, 3>;

/// A white picture to draw on, with y downwards. Drawing outside it does nothing.
class Canvas {
 public:
  static constexpr int letter_width = 12;
  static constexpr int letter_height = 14;
  static constexpr Colour paper{255, 255, 255};
  static constexpr Colour ink{40, 40, 40};

  static int text_width(std::string_view text) {
    return static_cast<int>(text.size()) * letter_width;
  }

  /// Whether a PNG file has a title in this class's letters, dot for dot.
  static bool drew(const std::filesystem::path& file);

  Canvas(int width, int height);

  void set(int x, int y, Colour colour);
  void fill(int left, int top, int width, int height, Colour colour);
  /// A line two pixels wide, between two points x, y.
  void line(std::array<int, 2> from, std::array<int, 2> to, Colour colour);
  /// A line of one pixel just outside that box.
  void frame(int left, int top, int width, int height);
  /// Digits, a little punctuation and letters, all in lower case, with the top left corner at x, y.
  void write(int x, int y, std::string_view text);
  std::string png() const;

 private:
  bool has_letter_at(int x, int y) const;

  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

}  // namespace spillway
