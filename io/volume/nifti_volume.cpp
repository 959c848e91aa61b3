#include <cmath>
#include <cstring>
#include <map>

#include <nifti2_io.h>

#include "core/text.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/inflater.hpp"
#include "io/volume/refusal.hpp"
#include "io/volume/scan_header.hpp"

namespace spillway::volume {
namespace {

using NiftiImage = std::unique_ptr<nifti_image, void (*)(nifti_image*)>;

bool is_gzip(const InputFile& file) {
  return file.size() > 2 && file.read(0, 2) == "\x1f\x8b";
}

template <class Header>
Header nifti_header(const InputFile& file) {
  const std::string bytes = is_gzip(file) ? Inflater(file.path(), 0).read_text(0, sizeof(Header))
                                          : file.read(0, sizeof(Header));
  Header header{};
  std::memcpy(&header, bytes.data(), sizeof(header));
  return header;
}

/// The library prints its own errors for a header that does not.
template <class Header>
bool looks_good(Header header, void (*swap)(Header*), int (*judge)(const Header*)) {
  if (header.sizeof_hdr != sizeof(header)) {
    swap(&header);
  }
  return judge(&header) != 0 && header.datatype > DT_BINARY;
}

/// The library is given the bytes, since it would guess at other files from a name.
NiftiImage read_nifti(const InputFile& file) {
  nifti_set_debug_level(0);
  const auto first = nifti_header<nifti_1_header>(file);
  const int version = nifti_header_version(reinterpret_cast<const char*>(&first), sizeof(first));
  NiftiImage image(nullptr, nifti_image_free);
  if (version == 2) {
    const auto second = nifti_header<nifti_2_header>(file);
    image.reset(looks_good(second, nifti_swap_as_nifti2, nifti_hdr2_looks_good)
                    ? nifti_convert_n2hdr2nim(second, nullptr)
                    : nullptr);
  } else if (version >= 0 && looks_good(first, nifti_swap_as_nifti1, nifti_hdr1_looks_good)) {
    image.reset(nifti_convert_n1hdr2nim(first, nullptr));
  }
  if (!image || image->ndim < 1 || image->ndim > 7 || image->iname_offset < 0) {
    refuse(file.path(), "is not a NIfTI file, or its header is damaged; copy or export it again");
  }
  return image;
}

SampleType nifti_sample_type(const std::filesystem::path& path, const nifti_image& image) {
  const auto is_any = [&](std::initializer_list<int> types) {
    return std::ranges::count(types, image.datatype) > 0;
  };
  const bool swapped = image.byteorder != nifti_short_order();
  const bool big = swapped == (std::endian::native == std::endian::little);
  SampleType type{SampleKind::floating, 8 * image.nbyper,
                  big ? std::endian::big : std::endian::little};
  if (is_any({DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64})) {
    type.kind = SampleKind::unsigned_integer;
  } else if (is_any({DT_INT8, DT_INT16, DT_INT32, DT_INT64})) {
    type.kind = SampleKind::signed_integer;
  } else if (!is_any({DT_FLOAT32, DT_FLOAT64})) {
    refuse(path, "holds samples of type {}; export one real number for each voxel",
           nifti_datatype_string(image.datatype));
  }
  return type;
}

std::optional<double> nifti_unit(int code) {
  const std::map<int, double> metres{
      {NIFTI_UNITS_METER, 1}, {NIFTI_UNITS_MM, 1e-3}, {NIFTI_UNITS_MICRON, 1e-6}};
  return metres.contains(code) ? std::optional(metres.at(code)) : std::nullopt;
}

/// A .hdr file has its samples in an .img file beside it.
std::filesystem::path nifti_data_file(const std::filesystem::path& path) {
  if (lower_case(path.extension().string()) != ".hdr") {
    return path;
  }
  const std::filesystem::path plain =
      std::filesystem::path(path).replace_extension(path.extension() == ".HDR" ? ".IMG" : ".img");
  const std::filesystem::path packed = plain.string() + ".gz";
  return !std::filesystem::exists(plain) && std::filesystem::exists(packed) ? packed : plain;
}

}  // namespace

OpenedFile open_nifti(const VolumeFile& request) {
  const InputFile file(request.file);
  const NiftiImage image = read_nifti(file);
  ScanHeader scan{.type = nifti_sample_type(request.file, *image),
                  .unit = nifti_unit(image->xyz_units),
                  .data_file = nifti_data_file(request.file)};
  scan.compressed =
      scan.data_file == request.file ? is_gzip(file) : scan.data_file.extension() == ".gz";
  (scan.compressed ? scan.unpacked_offset : scan.offset) = image->iname_offset;
  const nifti_dmat44& to_scanner = image->sform_code > 0 ? image->sto_xyz : image->qto_xyz;
  for (int axis = 0; axis < image->ndim; ++axis) {
    ScanAxis& along =
        scan.axes.emplace_back(ScanAxis{static_cast<std::uint64_t>(image->dim[axis + 1])});
    if (axis >= 3 && along.samples > 1) {
      refuse(request.file, "holds {} times or components; save one of them", along.samples);
    }
    if (axis < 3) {
      along.direction = {to_scanner.m[0][axis], to_scanner.m[1][axis], to_scanner.m[2][axis]};
      along.spacing = std::hypot(along.direction[0], along.direction[1], along.direction[2]);
      scan.first_sample[axis] = to_scanner.m[axis][3];
    }
  }
  // ITK's x and y point the other way, so this is how it writes an image that was never turned.
  if (to_scanner.m[0][0] < 0 && to_scanner.m[1][1] < 0) {
    for (int part = 0; part < 2; ++part) {
      scan.first_sample[part] = 0 - scan.first_sample[part];
      std::ranges::for_each(scan.axes, [part](ScanAxis& along) { along.direction[part] *= -1; });
    }
  }
  OpenedFile opened = open_scan(request.file, scan);
  if (image->scl_slope != 0) {  // The standard's way of saying that there is none.
    opened.header.scale = image->scl_slope;
    opened.header.offset = image->scl_inter;
  }
  return opened;
}

}  // namespace spillway::volume
