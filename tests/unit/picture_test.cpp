#include <cmath>

#include <gmock/gmock.h>
#include <png.h>

#include "io/output/canvas.hpp"
#include "io/output/gather_picture.hpp"
#include "io/output/preview.hpp"
#include "io/output/ruler.hpp"
#include "tests/support/stored_traces.hpp"

namespace spillway::test {
namespace {

/// The pixels of one hue, and their centre.
struct Patch {
  double pixels = 0;
  double x = 0;
  double y = 0;
};

constexpr int red = 0;
constexpr int blue = 2;

/// Looks only left of `right`, to leave out the colour bar.
Patch patch_of(const std::string& png, int hue, unsigned right) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  EXPECT_TRUE(png_image_begin_read_from_memory(&image, png.data(), png.size()));
  image.format = PNG_FORMAT_RGB;
  std::vector<Colour> pixels(image.width * image.height);
  EXPECT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  Patch sum;
  for (unsigned y = 0; y < image.height; ++y) {
    for (unsigned x = 0; x < std::min(right, image.width); ++x) {
      if (const Colour& colour = pixels[y * image.width + x]; colour[hue] > colour[2 - hue] + 50) {
        sum = {sum.pixels + 1, sum.x + x, sum.y + y};
      }
    }
  }
  return {sum.pixels, sum.x / sum.pixels, sum.y / sum.pixels};
}

constexpr unsigned gather_right = 940;

TEST(GatherPicture, ShowsBriefWeakLateArrivalsBelowEarlyOnes) {
  const StoredTraces traces(20, 70'000, [](Index receiver, Index sample) {
    if (receiver == 0 && sample == 0) {
      return 1000;
    }
    return receiver < 10 ? int{sample % 1000 == 7 && sample < 20'000} : -int{sample == 68'001};
  });
  const std::string png = draw_gather(traces.dataset(), 1e-3);
  const Patch early = patch_of(png, red, gather_right);
  const Patch late = patch_of(png, blue, gather_right);
  EXPECT_EQ(late.pixels, 400);
  EXPECT_GT(late.x, early.x + 300);
  EXPECT_GT(late.y, early.y + 400);
}

TEST(GatherPicture, DrawsOneTraceAsACurveWithPositiveToTheRight) {
  const auto curve_of = [](int height) {
    const StoredTraces traces(1, 50, [height](Index, Index i) { return i == 20 ? height : 0; });
    return patch_of(draw_gather(traces.dataset(), 2e-8), blue, gather_right);
  };
  EXPECT_GT(curve_of(1).x, curve_of(0).x + 50);
  EXPECT_LT(curve_of(-1).x, curve_of(0).x - 50);
}

TEST(GatherPicture, DrawsSilenceBlank) {
  for (const Index receivers : {1, 13, 100'000}) {
    const StoredTraces traces(receivers, 1, [](Index i, Index) { return i == 0 ? NAN : 0; });
    EXPECT_EQ(patch_of(draw_gather(traces.dataset(), 1), red, gather_right).pixels, 0);
  }
}

TEST(Preview, DrawsASignedFieldAboutZeroWithDepthDownwards) {
  const Grid grid{{2, 1, 3}};
  std::vector<Section> sections = preview_sections(grid);
  sections[0].values = {2, 2, 0, 0, -1, -1};
  for (const bool downwards : {false, true}) {
    const std::string png = draw_previews({{"p", grid, sections, true, downwards}});
    const Patch shallow = patch_of(png, red, 365);
    const Patch deep = patch_of(png, blue, 365);
    EXPECT_EQ(shallow.pixels, deep.pixels);
    EXPECT_EQ(shallow.y < deep.y, downwards);
  }
}

TEST(Ruler, PutsRoundValuesWhereTheyLieWithRoomForTheirLabels) {
  const auto labels_of = [](const Ruler& ruler) {
    std::string text;
    for (const Ruler::Tick& tick : ruler.ticks()) {
      text += tick.label + " at " + std::to_string(tick.pixel) + "; ";
    }
    return text;
  };
  EXPECT_EQ(labels_of({-1, 3, 80, true, true}), "0 at 60; 2 at 20; ");
  EXPECT_EQ(labels_of({0, 2048, 256, false, false}),
            "0 at 0; 500 at 62; 1000 at 125; 1500 at 187; 2000 at 250; ");
  EXPECT_EQ(labels_of({6'500'000, 6'500'256, 256, false, false}),
            "6500000 at 0; 6500100 at 100; 6500200 at 200; ");
  EXPECT_EQ(labels_of({300, 300, 100, true, true}), "300 at 50; ");
}

}  // namespace
}  // namespace spillway::test
