#include "io/output/canvas.hpp"

#include <algorithm>
#include <bitset>
#include <memory>

#include <png.h>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace spillway {
namespace {

struct Glyph {
  char letter;
  std::string_view rows;  ///< Seven rows of five dots, top first.

  bool inks(int row, int column) const;
};

constexpr std::array<Glyph, 48> font{{
    {'0', ".###. #...# #..## #.#.# ##..# #...# .###."},
    {'1', "..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###."},
    {'2', ".###. #...# ....# ...#. ..#.. .#... #####"},
    {'3', "####. ....# ....# .###. ....# ....# ####."},
    {'4', "...#. ..##. .#.#. #..#. ##### ...#. ...#."},
    {'5', "##### #.... ####. ....# ....# #...# .###."},
    {'6', ".###. #.... #.... ####. #...# #...# .###."},
    {'7', "##### ....# ...#. ..#.. ..#.. .#... .#..."},
    {'8', ".###. #...# #...# .###. #...# #...# .###."},
    {'9', ".###. #...# #...# .#### ....# ....# .###."},
    {'.', "..... ..... ..... ..... ..... .##.. .##.."},
    {',', "..... ..... ..... ..... .##.. ..#.. .#..."},
    {'-', "..... ..... ..... ##### ..... ..... ....."},
    {'+', "..... ..#.. ..#.. ##### ..#.. ..#.. ....."},
    {'=', "..... ..... ##### ..... ##### ..... ....."},
    {'(', "...#. ..#.. .#... .#... .#... ..#.. ...#."},
    {')', ".#... ..#.. ...#. ...#. ...#. ..#.. .#..."},
    {'_', "..... ..... ..... ..... ..... ..... #####"},
    {'/', "....# ....# ...#. ..#.. .#... #.... #...."},
    {'^', "..#.. .#.#. #...# ..... ..... ..... ....."},
    {'[', ".###. .#... .#... .#... .#... .#... .###."},
    {']', ".###. ...#. ...#. ...#. ...#. ...#. .###."},
    {'a', "..... ..... .###. ....# .#### #...# .####"},
    {'b', "#.... #.... ####. #...# #...# #...# ####."},
    {'c', "..... ..... .#### #.... #.... #.... .####"},
    {'d', "....# ....# .#### #...# #...# #...# .####"},
    {'e', "..... ..... .###. #...# ##### #.... .####"},
    {'f', "..### .#... ####. .#... .#... .#... .#..."},
    {'g', "..... ..... .#### #...# .#### ....# ####."},
    {'h', "#.... #.... ####. #...# #...# #...# #...#"},
    {'i', "..#.. ..... .##.. ..#.. ..#.. ..#.. .###."},
    {'j', "...#. ..... ...#. ...#. ...#. #..#. .##.."},
    {'k', "#.... #.... #..#. #.#.. ###.. #..#. #...#"},
    {'l', ".##.. ..#.. ..#.. ..#.. ..#.. ..#.. .###."},
    {'m', "..... ..... ####. #.#.# #.#.# #.#.# #.#.#"},
    {'n', "..... ..... ####. #...# #...# #...# #...#"},
    {'o', "..... ..... .###. #...# #...# #...# .###."},
    {'p', "..... ..... ####. #...# ####. #.... #...."},
    {'q', "..... ..... .#### #...# .#### ....# ....#"},
    {'r', "..... ..... #.### ##... #.... #.... #...."},
    {'s', "..... ..... .#### #.... .###. ....# ####."},
    {'t', ".#... .#... ####. .#... .#... .#... ..###"},
    {'u', "..... ..... #...# #...# #...# #...# .####"},
    {'v', "..... ..... #...# #...# #...# .#.#. ..#.."},
    {'w', "..... ..... #...# #...# #.#.# #.#.# .#.#."},
    {'x', "..... ..... #...# .#.#. ..#.. .#.#. #...#"},
    {'y', "..... ..... #...# #...# .#### ....# ####."},
    {'z', "..... ..... ##### ...#. ..#.. .#... #####"},
}};

constexpr int dot_size = 2;

bool Glyph::inks(int row, int column) const {
  return column < Canvas::letter_width - dot_size &&
         rows[row / dot_size * 6 + column / dot_size] == '#';
}

}  // namespace

bool Canvas::drew(const std::filesystem::path& file) {
  constexpr png_uint_32 longest_side = 4096;
  constexpr int title_within = 128;
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, void (*)(png_image*)> owner(&image, png_image_free);
  if (png_image_begin_read_from_file(&image, file.c_str()) == 0 || image.format != PNG_FORMAT_RGB ||
      std::max(image.width, image.height) > longest_side) {
    return false;
  }
  Canvas canvas(static_cast<int>(image.width), static_cast<int>(image.height));
  if (png_image_finish_read(&image, nullptr, canvas.pixels_.data(), 0, nullptr) == 0) {
    return false;
  }
  for (int y = 0; y < std::min(title_within, canvas.height_ - letter_height); ++y) {
    for (int x = 0; x < std::min(title_within, canvas.width_ - 2 * letter_width); ++x) {
      if (canvas.has_letter_at(x, y) && canvas.has_letter_at(x + letter_width, y)) {
        return true;
      }
    }
  }
  return false;
}

bool Canvas::has_letter_at(int x, int y) const {
  std::bitset<std::size_t{letter_height} * letter_width> inked;
  for (std::size_t i = 0; i < inked.size(); ++i) {
    const Colour& pixel = pixels_[(y + i / letter_width) * width_ + x + i % letter_width];
    inked[i] = pixel != paper;
    if (inked[i] && pixel != ink) {
      return false;
    }
  }
  return inked.any() && std::ranges::any_of(font, [&](const Glyph& glyph) {
           for (int i = 0; i < letter_height * letter_width; ++i) {
             if (inked[i] != glyph.inks(i / letter_width, i % letter_width)) {
               return false;
             }
           }
           return true;
         });
}

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, paper) {}

void Canvas::set(int x, int y, Colour colour) {
  if (x >= 0 && x < width_ && y >= 0 && y < height_) {
    pixels_[y * width_ + x] = colour;
  }
}

void Canvas::fill(int left, int top, int width, int height, Colour colour) {
  for (int y = top; y < top + height; ++y) {
    for (int x = left; x < left + width; ++x) {
      set(x, y, colour);
    }
  }
}

void Canvas::line(std::array<int, 2> from, std::array<int, 2> to, Colour colour) {
  const int run = to[0] - from[0];
  const int rise = to[1] - from[1];
  const int dots = std::max({std::abs(run), std::abs(rise), 1});
  for (int dot = 0; dot <= dots; ++dot) {
    fill(from[0] + run * dot / dots, from[1] + rise * dot / dots, 2, 2, colour);
  }
}

void Canvas::frame(int left, int top, int width, int height) {
  fill(left - 1, top - 1, width + 2, 1, ink);
  fill(left - 1, top + height, width + 2, 1, ink);
  fill(left - 1, top, 1, height, ink);
  fill(left + width, top, 1, height, ink);
}

void Canvas::write(int x, int y, std::string_view text) {
  for (const char letter : lower_case(std::string(text))) {
    const auto* glyph = std::find_if(
        font.begin(), font.end(), [letter](const Glyph& known) { return known.letter == letter; });
    for (int row = 0; glyph != font.end() && row < letter_height; ++row) {
      for (int column = 0; column < letter_width; ++column) {
        if (glyph->inks(row, column)) {
          set(x + column, y + row, ink);
        }
      }
    }
    x += letter_width;
  }
}

std::string Canvas::png() const {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width_;
  image.height = height_;
  image.format = PNG_FORMAT_RGB;
  image.flags = PNG_IMAGE_FLAG_FAST;  // Otherwise its pictures are most of a small run's time.
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels_.data(), 0, nullptr) == 0) {
    throw RunError(std::string("cannot encode a picture: ") + image.message);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace spillway
