#include <cmath>
#include <cstdlib>

#include <teem/nrrd.h>

#include "core/text.hpp"
#include "core/units.hpp"
#include "io/volume/formats.hpp"
#include "io/volume/refusal.hpp"
#include "io/volume/scan_header.hpp"

namespace spillway::volume {
namespace {

/// Teem reads the header alone, since it would hold all of the samples at once.
class NrrdHeader {
 public:
  explicit NrrdHeader(const std::filesystem::path& path) : path_(path) {
    if (const InputFile file(path); file.size() < 4 || file.read(0, 4) != "NRRD") {
      refuse(path, "is not a NRRD file; export it as one, or correct its extension");
    }
    if (!nrrd_ || !state_) {
      throw std::bad_alloc();
    }
    nrrdStateVerboseIO = 0;
    state_->skipData = 1;
    state_->keepNrrdDataFileOpen = 1;
    if (nrrdLoad(nrrd_.get(), path.c_str(), state_.get()) != 0) {
      const std::unique_ptr<char, void (*)(void*)> report(biffGetDone(NRRD), std::free);
      const std::string_view lines = trimmed(report.get());
      refuse(path, "cannot be read as NRRD: {}; copy or export it again",
             lines.substr(lines.rfind('\n') + 1));  // The last line has the cause.
    }
    data_.reset(state_->dataFile);
  }

  SampleType type() const {
    if (nrrd_->type == nrrdTypeBlock) {
      refuse(path_, "holds blocks of bytes; export one number for each voxel");
    }
    SampleType found{SampleKind::floating, 8 * static_cast<int>(nrrdElementSize(nrrd_.get())),
                     state_->endian == airEndianBig ? std::endian::big : std::endian::little};
    if (nrrdTypeIsIntegral[nrrd_->type] != 0) {
      found.kind = nrrdTypeIsUnsigned[nrrd_->type] != 0 ? SampleKind::unsigned_integer
                                                        : SampleKind::signed_integer;
    }
    return found;
  }

  void describe_space(ScanHeader& scan) const {
    const unsigned dimensions = std::min(nrrd_->spaceDim, 3U);
    const auto stated = [](double value) { return std::isnan(value) ? 0 : value; };
    const char* unit = dimensions > 0 ? nrrd_->spaceUnits[0] : nullptr;
    scan.unit = metres_in(unit != nullptr ? unit : "");
    for (unsigned axis = 0; axis < nrrd_->dim; ++axis) {
      const NrrdAxisInfo& info = nrrd_->axis[axis];
      const bool is_not_space =
          dimensions > 0 ? std::isnan(info.spaceDirection[0]) && nrrd_->dim > dimensions
                         : info.kind != nrrdKindUnknown && nrrdKindIsDomain(info.kind) == 0;
      if (is_not_space && info.size > 1) {
        refuse(path_, "holds {} channels or components; save one of them", info.size);
      }
      ScanAxis along{info.size, std::abs(stated(info.spacing))};
      for (unsigned part = 0; part < dimensions; ++part) {
        along.direction[part] = stated(info.spaceDirection[part]);
        scan.first_sample[part] = stated(nrrd_->spaceOrigin[part]);
      }
      along.spacing = std::max(
          along.spacing, std::hypot(along.direction[0], along.direction[1], along.direction[2]));
      if (is_not_space) {
        continue;
      }
      const auto own_unit = metres_in(info.units != nullptr ? info.units : "");
      scan.unit = scan.unit ? scan.unit : own_unit;
      along.spacing *= own_unit ? *own_unit / *scan.unit : 1;
      scan.axes.push_back(along);
    }
  }

  void describe_data(ScanHeader& scan) const {
    scan.compressed = state_->encoding == nrrdEncodingGzip;
    if (!scan.compressed && state_->encoding != nrrdEncodingRaw) {
      refuse(path_, "has the encoding {}; save it as raw or gzip", state_->encoding->name);
    }
    if (!data_ || state_->dataFNFormat != nullptr || state_->dataFNArr->len > 1) {
      refuse(path_, "keeps its samples in several files; save them in one");
    }
    scan.data_file = state_->dataFNArr->len == 0 ? path_ : path_.parent_path() / state_->dataFN[0];
    // Teem has passed any lines to skip and, unless they are compressed, any bytes.
    scan.offset = std::ftell(data_.get());
    scan.unpacked_offset = scan.compressed ? state_->byteSkip : 0;
    if (scan.offset < 0 || scan.unpacked_offset < 0) {
      refuse(path_, "does not say where its samples start; save it without 'byte skip'");
    }
  }

 private:
  std::filesystem::path path_;
  std::unique_ptr<Nrrd, Nrrd* (*)(Nrrd*)> nrrd_{nrrdNew(), nrrdNuke};
  std::unique_ptr<NrrdIoState, NrrdIoState* (*)(NrrdIoState*)> state_{nrrdIoStateNew(),
                                                                      nrrdIoStateNix};
  std::unique_ptr<std::FILE, std::FILE* (*)(std::FILE*)> data_{nullptr, airFclose};
};

}  // namespace

OpenedFile open_nrrd(const VolumeFile& request) {
  const NrrdHeader header(request.file);
  ScanHeader scan{header.type()};
  header.describe_space(scan);
  header.describe_data(scan);
  return open_scan(request.file, scan);
}

}  // namespace spillway::volume
