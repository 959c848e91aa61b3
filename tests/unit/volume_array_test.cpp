#include <cmath>
#include <cstring>
#include <numeric>
#include <sstream>

#include <fmt/format.h>

#include "io/hdf5.hpp"
#include "tests/support/test_folder.hpp"
#include "tests/support/volume_checks.hpp"

namespace spillway::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

struct NumberType {
  std::string name;
  std::string numpy_code;
  std::string (*encode)(Index);
  Index lowest;
};

template <class T>
std::string little_endian(Index number) {
  const auto value = static_cast<T>(number);
  std::string bytes(sizeof(T), '\0');
  std::memcpy(bytes.data(), &value, sizeof(T));
  return bytes;
}

const std::vector<NumberType> number_types{
    {"uint8", "u1", little_endian<std::uint8_t>, 0},
    {"UInt16", "u2", little_endian<std::uint16_t>, 60'000},
    {"uint32", "u4", little_endian<std::uint32_t>, 4'000'000'000},
    {"uint64", "u8", little_endian<std::uint64_t>, Index{1} << 50},
    {"int8", "i1", little_endian<std::int8_t>, -128},
    {"int16", "i2", little_endian<std::int16_t>, -100},
    {"int32", "i4", little_endian<std::int32_t>, -100},
    {"int64", "i8", little_endian<std::int64_t>, -100},
    {"FLOAT32", "f4", little_endian<float>, -100},
    {"float64", "f8", little_endian<double>, -100}};

/// The numbers lowest, lowest + 1, ...
std::string counting(const NumberType& type, Index count, bool big_endian) {
  std::string bytes;
  for (Index i = 0; i < count; ++i) {
    const std::string sample = type.encode(type.lowest + i);
    bytes += big_endian ? std::string(sample.rbegin(), sample.rend()) : sample;
  }
  return bytes;
}

std::string npy_header(const std::string& descr, const std::string& shape, bool fortran = false,
                       char version = 1) {
  const std::string text = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': ({}), }}\n",
                                       descr, fortran ? "True" : "False", shape);
  return "\x93NUMPY"s + version + '\0' +
         little_endian<std::uint32_t>(std::ssize(text)).substr(0, version == 1 ? 2 : 4) + text;
}

VolumeFile raw_file(const std::filesystem::path& path, const std::string& type,
                    const Triple<Index>& shape) {
  VolumeFile request = volume_file(path);
  request.type = type;
  request.shape = shape;
  return request;
}

template <class Member, class Value>
VolumeFile with(VolumeFile request, Member member, const Value& value) {
  request.*member = value;
  return request;
}

class ArrayVolume : public testing::Test {
 protected:
  Triple<Index> any_shape() { return {pick(random, 1, 7), pick(random, 1, 6), pick(random, 1, 5)}; }
  const NumberType& any_type() { return number_types[random() % number_types.size()]; }

  /// Every dataset holds 0, 1, 2, ...
  std::filesystem::path write_hdf5(const std::vector<std::string>& names,
                                   const std::vector<hsize_t>& extents, bool compressed = false) {
    const hdf5::File file = hdf5::File::create(folder / "a.H5");
    const auto rank = static_cast<int>(extents.size());
    const hdf5::Handle space(H5Screate_simple(rank, extents.data(), nullptr), "make a space");
    const hdf5::Handle creation(H5Pcreate(H5P_DATASET_CREATE), "make properties");
    if (compressed) {
      hdf5::check(H5Pset_chunk(creation.id(), rank, std::vector<hsize_t>(rank, 2).data()), "chunk");
      hdf5::check(H5Pset_deflate(creation.id(), 1), "compress");
    }
    std::vector<int> values(H5Sget_simple_extent_npoints(space.id()));
    std::iota(values.begin(), values.end(), 0);
    const hdf5::Dataset scalar = file.create_dataset("voxel_size", H5T_NATIVE_FLOAT, {});
    const hdf5::Dataset text = file.create_dataset("note", H5T_C_S1, {4});
    for (const std::string& name : names) {
      const hdf5::Handle dataset(H5Dcreate2(text.id(), name.c_str(), H5T_STD_I16BE, space.id(),
                                            H5P_DEFAULT, creation.id(), H5P_DEFAULT),
                                 "create");
      hdf5::check(
          H5Dwrite(dataset.id(), H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()),
          "write");
    }
    return folder / "a.H5";
  }

  TestFolder folder;
  std::mt19937 random{1};
};

TEST_F(ArrayVolume, RawFilesOfAnyTypeAndOrderMatchTheIndexFormula) {
  for (int trial = 0; trial < 150; ++trial) {
    const NumberType& type = any_type();
    const Triple<Index> shape = any_shape();
    const bool big_endian = pick(random, 0, 1) == 1;
    const Index offset = pick(random, 0, 9);
    std::string order = "xyz";
    std::shuffle(order.begin(), order.end(), random);
    std::erase_if(order, [&](char axis) { return shape[axis - 'x'] == 1 && trial % 2 == 0; });
    SCOPED_TRACE(fmt::format("trial {}: {} {}", trial, type.name, order));

    const std::string bytes =
        std::string(offset, '#') + counting(type, cell_count(shape), big_endian);
    VolumeFile request = raw_file(folder.write("a.raw", bytes), type.name, shape);
    request.order = order;
    request.endian = big_endian ? "big" : "little";
    request.offset = offset;
    expect_volume(request, shape, [&](Index x, Index y, Index z) {
      Index position = 0;
      for (const char axis : order) {
        position = position * shape[axis - 'x'] + Triple<Index>{x, y, z}[axis - 'x'];
      }
      return type.lowest + position;
    });
  }
}

TEST_F(ArrayVolume, ABlockSpreadOverALargeFileIsReadInParts) {
  const Triple<Index> shape{5, 4096, 4096};
  const std::filesystem::path path = folder / "sparse.raw";
  {
    std::ofstream file(path, std::ios::binary);
    for (Index x = 0; x < shape[0]; ++x) {
      file.seekp((x * 4096 + 7) * 4096 + 9).put(static_cast<char>(x + 1));
    }
  }
  resize_file(path, cell_count(shape));
  const auto volume =
      open_volume(with(raw_file(path, "uint8", shape), &VolumeFile::order, "xyz")).samples;
  const std::vector<double> plane = read_block(*volume, {{0, 4096}, {9, 10}});
  EXPECT_THAT(std::vector(&plane[35], &plane[40]), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_EQ(std::accumulate(plane.begin(), plane.end(), 0.0), 15);
}

TEST_F(ArrayVolume, HalfPrecisionCoversSubnormalsAndInfinities) {
  const auto path = folder.write("a.bin", "\x00\x3C\x00\xC1\xFF\x7B\x01\x00\x00\xFC\x00\x7E"s);
  EXPECT_THAT(read_whole(raw_file(path, "float16", {6, 1, 1})),
              ElementsAre(1, -2.5, 65504, 0x1p-24, -HUGE_VAL, testing::IsNan()));
}

TEST_F(ArrayVolume, WronglyDescribedRawFilesAreRefused) {
  const VolumeFile good = raw_file(folder.write("a.raw", std::string(24, 'a')), "int8", {2, 3, 4});
  expect_refusal(with(good, &VolumeFile::type, "int16"), "has 24 bytes");
  expect_refusal(with(good, &VolumeFile::type, "int16"), "need 48 bytes");
  expect_refusal(with(good, &VolumeFile::type, "float8"), "unknown 'type'");
  expect_refusal(with(good, &VolumeFile::type, std::nullopt), "needs 'type'");
  expect_refusal(with(good, &VolumeFile::shape, std::nullopt), "needs 'shape'");
  expect_refusal(with(good, &VolumeFile::shape, Triple<Index>{2, 3, 3}), "need 18 bytes");
  expect_refusal(with(good, &VolumeFile::shape, Triple<Index>{-2, -3, 4}), "no cells");
  expect_refusal(with(good, &VolumeFile::shape, Triple<Index>{INT64_MAX, 3, 4}), "too large");
  expect_refusal(with(good, &VolumeFile::endian, "middle"), "unknown 'endian'");
  expect_refusal(with(good, &VolumeFile::offset, -1), "'offset' is -1");
  expect_refusal(with(good, &VolumeFile::offset, INT64_MAX), "has 24 bytes");
  expect_refusal(with(good, &VolumeFile::dataset, "a"), "'dataset' does not apply");
  for (const char* order : {"xz", "xxz", "xyzx", "abc"}) {
    expect_refusal(with(good, &VolumeFile::order, order), "'order'");
  }
}

TEST_F(ArrayVolume, FilesOfNoUsableKindAreRefused) {
  expect_refusal(folder / "absent.h5", "No such file");
  expect_refusal(folder.write("empty.tif", ""), "is empty");
  expect_refusal(folder.write("a.dat", "data"), "'type' and 'shape'");
  expect_refusal(folder.write("a.npz", "data"), "not a whole NumPy archive");
  expect_refusal(folder.write("a.h5", "some text"), "complete HDF5 file");
  expect_refusal(folder.write("a.npy", "some text"), "not a NumPy file");
  expect_refusal(folder.write("a.tif", "some text"), "not a TIFF file");
  expect_refusal(with(volume_file(folder / "a.tif"), &VolumeFile::dataset, "a"), "'dataset' does");
  expect_refusal(with(volume_file(folder / "a.npy"), &VolumeFile::order, "xyz"), "'order' does");
}

TEST_F(ArrayVolume, NumpyFilesOfAnyTypeAndOrderMatchTheIndexFormula) {
  for (int trial = 0; trial < 100; ++trial) {
    SCOPED_TRACE(trial);
    const NumberType& type = any_type();
    const Triple<Index> shape = any_shape();
    const bool big_endian = pick(random, 0, 1) == 1;
    const bool fortran = pick(random, 0, 1) == 1;
    const std::string header =
        npy_header(fmt::format("'{}{}'", big_endian ? '>' : '<', type.numpy_code),
                   fmt::format("{}, {}, {}", shape[2], shape[1], shape[0]), fortran,
                   static_cast<char>(pick(random, 1, 3)));
    const auto path = folder.write("a.NPY", header + counting(type, cell_count(shape), big_endian));
    expect_volume(volume_file(path), shape, [&](Index x, Index y, Index z) {
      return type.lowest +
             (fortran ? (x * shape[1] + y) * shape[2] + z : (z * shape[1] + y) * shape[0] + x);
    });
  }
}

TEST_F(ArrayVolume, NumpyArraysOfOtherRanksBecomeBoxes) {
  const auto expect_shape = [&](const std::string& extents, const Triple<Index>& shape) {
    const auto path = folder.write("a.npy", npy_header("'|b1'", extents) + "\0\1\0\1\0\1"s);
    expect_volume(volume_file(path), shape, [&](Index x, Index y, Index z) {
      return ((z * shape[1] + y) * shape[0] + x) % 2;
    });
  };
  expect_shape("6,", {6, 1, 1});
  expect_shape("2, 3", {3, 2, 1});
  expect_shape("1, 1, 2, 1, 3", {3, 1, 2});
}

TEST_F(ArrayVolume, UnusableNumpyFilesAreRefused) {
  const auto npy = [&](const std::string& descr, const std::string& extents) {
    return folder.write("a.npy", npy_header(descr, extents) + std::string(16, '\0'));
  };
  for (const char* descr : {"'<c8'", "'|O'", "'<U2'", "'<f16'", "[('a', '<f8')]"}) {
    expect_refusal(npy(descr, "2,"), "save real numbers");
  }
  expect_refusal(npy("'|u1'", "2, 2, 2, 2"), "4 axes");
  expect_refusal(npy("'|u1'", ""), "single number");
  expect_refusal(npy("'|u1'", "0, 3"), "no cells");
  expect_refusal(npy("'|u1'", "18446744073709551615, 2"), "too large");
  expect_refusal(npy("'|u1'", "-16,"), "damaged header");
  expect_refusal(npy("'|u1'", "15,"), "one array to a file");
  expect_refusal(folder.write("a.npy", "\x93NUMPY\2\0\xFF\xFF\xFF\xFF{}"s), "claims a header");
  expect_every_truncation_refused(npy("'<f4'", "2, 2"));
}

TEST_F(ArrayVolume, TheOnlyNumericHdf5ArrayIsRead) {
  const auto expect_shape = [&](const std::filesystem::path& path, const Triple<Index>& shape) {
    expect_volume(volume_file(path), shape,
                  [&](Index x, Index y, Index z) { return (z * shape[1] + y) * shape[0] + x; });
  };
  expect_shape(write_hdf5({"/a"}, {5, 4, 3}), {3, 4, 5});
  expect_shape(write_hdf5({"/a"}, {5, 4, 3}, true), {3, 4, 5});
  expect_shape(write_hdf5({"/a"}, {4, 3}, true), {3, 4, 1});
  expect_shape(write_hdf5({"/a"}, {3}), {3, 1, 1});
  expect_shape(write_hdf5({"/a"}, {1, 5, 4, 3, 1}), {3, 4, 5});
}

TEST_F(ArrayVolume, AnHdf5DatasetIsChosenByName) {
  const VolumeFile both = volume_file(write_hdf5({"/a", "/b"}, {3}));
  EXPECT_THAT(read_whole(with(both, &VolumeFile::dataset, "b")), ElementsAre(0, 1, 2));
  expect_refusal(both, "set 'dataset' to one of /a, /b");
  expect_refusal(with(both, &VolumeFile::dataset, "c"), "one of /a, /b");
  expect_refusal(with(both, &VolumeFile::dataset, "note"), "no dataset of numbers");
}

TEST_F(ArrayVolume, UnusableHdf5FilesAreRefused) {
  expect_refusal(write_hdf5({}, {3}), "no array of numbers");
  expect_refusal(write_hdf5({"/a"}, {2, 2, 2, 2}), "4 axes");
  expect_every_truncation_refused(write_hdf5({"/a"}, {5, 4, 3}), 101);
}

TEST_F(ArrayVolume, ADamagedHdf5ChunkIsBadInput) {
  std::stringstream contents;
  contents << std::ifstream(write_hdf5({"/a"}, {2, 2}, true), std::ios::binary).rdbuf();
  std::string bytes = contents.str();
  const std::string zlib_header = "\x78\x01";
  bytes.replace(bytes.rfind(zlib_header), zlib_header.size(), "??");
  EXPECT_THAT(refusal_by(read_whole, volume_file(folder.write("b.h5", bytes))),
              HasSubstr("cannot read /a"));
}

}  // namespace
}  // namespace spillway::test
