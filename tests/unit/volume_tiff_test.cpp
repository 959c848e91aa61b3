#include <map>

#include "tests/support/test_folder.hpp"
#include "tests/support/tiff_writer.hpp"
#include "tests/support/volume_checks.hpp"

namespace spillway::test {
namespace {

using testing::HasSubstr;

const std::string imagej_three = "ImageJ=1.54f\nimages=3\nslices=3\n";
const std::string tifffile_three = R"({"shape": [3, 4, 5], "truncated": true})";

/// A big-endian file laid out as ImageJ does: one directory, its description, and three images
/// of 5 x 4 pixels that count from 1000. `changes` replaces tags, and tag 0 is the next directory.
std::string one_directory_tiff(const std::string& description,
                               const std::map<int, Index>& changes = {}) {
  constexpr Index text_offset = 8 + 2 + 8 * 12 + 4;
  const Index text_bytes = std::ssize(description) + 1;
  std::map<int, Index> tags = changes;
  tags.insert({{0, 0},
               {TIFFTAG_IMAGEWIDTH, 5},
               {TIFFTAG_IMAGELENGTH, 4},
               {TIFFTAG_BITSPERSAMPLE, 16},
               {TIFFTAG_COMPRESSION, COMPRESSION_NONE},
               {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
               {TIFFTAG_IMAGEDESCRIPTION, text_offset},
               {TIFFTAG_STRIPOFFSETS, text_offset + text_bytes},
               {TIFFTAG_STRIPBYTECOUNTS, 40}});
  const Index next_directory = tags.extract(0).mapped();
  std::string bytes = "MM";
  const auto append = [&bytes](Index number, int size) {
    for (int shift = 8 * (size - 1); shift >= 0; shift -= 8) {
      bytes += static_cast<char>(number >> shift);
    }
  };
  append(TIFF_VERSION_CLASSIC, 2);
  append(8, 4);
  append(std::ssize(tags), 2);
  for (const auto& [tag, value] : tags) {
    const bool is_text = tag == TIFFTAG_IMAGEDESCRIPTION;
    append(tag, 2);
    append(is_text ? TIFF_ASCII : TIFF_LONG, 2);
    append(is_text ? text_bytes : 1, 4);
    append(value, 4);
  }
  append(next_directory, 4);
  bytes += description + '\0';
  for (int pixel = 0; pixel < 60; ++pixel) {
    append(1000 + pixel, 2);
  }
  return bytes;
}

class TiffVolume : public testing::Test {
 protected:
  std::filesystem::path write(const std::vector<TiffPageSpec>& pages,
                              const std::string& name = "a.tif", const std::string& mode = "w") {
    TiffWriter writer(folder / name, mode);
    for (const TiffPageSpec& page : pages) {
      writer.add(page);
    }
    return folder / name;
  }

  std::filesystem::path write_stack(TiffPageSpec page, int depth, const std::string& mode = "w") {
    std::vector<TiffPageSpec> pages;
    for (page.z = 0; page.z < depth; ++page.z) {
      pages.push_back(page);
    }
    return write(pages, "a.TIFF", mode);
  }

  static void expect_stack(const std::filesystem::path& path, const TiffPageSpec& page, int depth) {
    expect_volume(volume_file(path), {page.width, page.height, depth},
                  [&page](Index x, Index y, Index z) { return page.value(x, y, z); });
  }

  TestFolder folder;
};

TEST_F(TiffVolume, StacksOfAnyEncodingGiveTheStoredValues) {
  std::mt19937 random(1);
  const auto up_to = [&random](int most) { return static_cast<int>(pick(random, 1, most)); };
  const auto any_of = [&random](std::vector<int> all) { return all[random() % all.size()]; };
  for (int trial = 0; trial < 200; ++trial) {
    SCOPED_TRACE(trial);
    const int format = any_of({SAMPLEFORMAT_UINT, SAMPLEFORMAT_INT, SAMPLEFORMAT_IEEEFP});
    const TiffPageSpec page{
        .width = up_to(36),
        .height = up_to(20),
        .bits = format == SAMPLEFORMAT_IEEEFP ? any_of({32, 64})
                                              : any_of({1, 2, 4, 8, 12, 14, 16, 32, 64}),
        .format = format,
        .compression = any_of(
            {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS}),
        .samples = any_of({1, 1, 1, 2, 3, 4}),
        .rows_per_strip = up_to(24),
        .tiled = up_to(2) == 1,
        .channels_apart = up_to(2) == 1};
    const std::string mode = std::string(up_to(2) == 1 ? "wl" : "wb") + (up_to(2) == 1 ? "8" : "");
    const int depth = up_to(3);
    expect_stack(write_stack(page, depth, mode), page, depth);
  }
}

TEST_F(TiffVolume, APageOfOneLongStripIsReadInBands) {
  const TiffPageSpec page{.width = 150, .height = 101, .bits = 16, .rows_per_strip = 101};
  expect_stack(write_stack(page, 2), page, 2);
}

TEST_F(TiffVolume, ThumbnailsAreSkipped) {
  const TiffPageSpec thumbnail{.width = 2, .samples = 3, .coloured = true, .thumbnail = true};
  expect_stack(write({thumbnail, {.z = 0}, thumbnail, {.z = 1}}), {}, 2);
  expect_refusal(write({thumbnail}), "only thumbnails");
}

TEST_F(TiffVolume, UnusablePagesAreRefused) {
  expect_refusal(write({{}, {.width = 6}}), "page 2 is 6 x 4");
  expect_refusal(write({{.bits = 64, .format = SAMPLEFORMAT_COMPLEXIEEEFP}}), "complex");
  EXPECT_THAT(refusal_by(read_whole, volume_file(write({{.samples = 3, .coloured = true}}))),
              HasSubstr("convert it to greyscale"));
}

TEST_F(TiffVolume, AStackInOneDirectoryIsReadWhole) {
  for (const std::string& description : {imagej_three, tifffile_three}) {
    const auto path = folder.write("a.tif", one_directory_tiff(description));
    expect_volume(volume_file(path), {5, 4, 3},
                  [](Index x, Index y, Index z) { return 1000 + (z * 4 + y) * 5 + x; });
    expect_every_truncation_refused(path);
  }
}

TEST_F(TiffVolume, ADeclaredStackIsNeverTakenForFewerSlices) {
  for (const std::string& description : {imagej_three, tifffile_three}) {
    expect_refusal(write({{.compression = COMPRESSION_LZW, .description = description}}),
                   "declares 3 images");
    expect_refusal(write({{.description = description}}), "declares 3 images");
  }
  expect_refusal(write({{.description = R"({"shape": [3, 4, 5]})"}}), "page count is 1");
  expect_refusal(write({{}, {.description = tifffile_three}}), "save the stack alone");
  expect_refusal(write_stack({.description = imagej_three}, 2), "page count is 2");
  expect_refusal(write_stack({.description = imagej_three}, 4), "page count is 4");
  expect_refusal(write({{.description = "ImageJ=1.54f\nimages=many\n"}}), "damaged description");
  expect_stack(write_stack({.description = imagej_three}, 3), {}, 3);
  expect_stack(write_stack({.description = R"({"shape": [4, 5]})"}, 3), {}, 3);
}

TEST_F(TiffVolume, HyperstacksAreRefused) {
  for (const char* description : {"ImageJ=1.54f\nimages=4\nchannels=2\nslices=2\n",
                                  "ImageJ=1.54f\nimages=4\nslices=2\nframes=2\n",
                                  R"(<OME><Pixels SizeC="2" SizeT="1" SizeZ="2"/></OME>)"}) {
    expect_refusal(write_stack({.description = description}, 4), "hyperstack");
  }
  expect_refusal(write_stack({.description = R"({"shape": [2, 2, 4, 5]})"}, 4), "4 axes");
}

TEST_F(TiffVolume, ATruncatedStackIsRefusedWhereverItIsCut) {
  expect_every_truncation_refused(write_stack({}, 3));
  expect_every_truncation_refused(
      write_stack({.compression = COMPRESSION_LZW, .tiled = true}, 2, "wb8"));
}

TEST_F(TiffVolume, DamagedFilesAreRefusedWithoutPrinting) {
  const auto damaged = [&](const std::map<int, Index>& changes) {
    return folder.write("a.tif", one_directory_tiff("A scan", changes));
  };
  testing::internal::CaptureStderr();
  expect_refusal(damaged({{0, 8}}), "damaged after page 1");
  expect_refusal(damaged({{TIFFTAG_IMAGEWIDTH, 0}}), "cannot be read as TIFF");
  expect_refusal(damaged({{TIFFTAG_IMAGELENGTH, 4000}}), "truncated");
  expect_refusal(damaged({{TIFFTAG_COMPRESSION, 12345}}), "compression 12345");
  expect_refusal(damaged({{TIFFTAG_COMPRESSION, COMPRESSION_LZW},
                          {TIFFTAG_IMAGEWIDTH, 1'000'000},
                          {TIFFTAG_IMAGELENGTH, 1'000'000}}),
                 "strip or row of tiles");
  const auto undecodable = damaged({{TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE}});
  EXPECT_THAT(refusal_by(read_whole, volume_file(undecodable)), HasSubstr("its page is damaged"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(TiffVolume, AFolderIsReadInNaturalOrder) {
  int z = 0;
  for (const char* name :
       {"slice.tif", "slice0.tif", "slice2.tiff", "Slice009.TIF", "SLICE10.tif", "slice10b.tif"}) {
    write({{.z = z++}}, name);
  }
  folder.write("._slice2.tif", "a resource fork");
  folder.write("notes.txt", "some text");
  expect_stack(folder / "", {}, z);
}

TEST_F(TiffVolume, UnusableFoldersAreRefused) {
  expect_refusal(folder / "", "no TIFF slices");
  write({{}}, "1.tif");
  write({{.height = 2}}, "2.tif");
  expect_refusal(folder / "", "2.tif: is 5 x 2");
  write({{}, {}}, "2.tif");
  expect_refusal(folder / "", "2.tif: holds 2 images");
  folder.write("2.tif", one_directory_tiff(imagej_three));
  expect_refusal(folder / "", "2.tif: holds 3 images");
  resize_file(write({{}}, "2.tif"), 20);
  expect_refusal(folder / "", "2.tif: is truncated");
}

}  // namespace
}  // namespace spillway::test
