#include "io/segy/gather.hpp"

#include <cerrno>
#include <cstring>
#include <memory>

#include <fmt/format.h>
#include <segyio/segy.h>

#include "core/errors.hpp"
#include "io/output/pending_file.hpp"
#include "io/segy/gather_headers.hpp"

namespace spillway {
namespace {

constexpr long first_trace_at = SEGY_TEXT_HEADER_SIZE + SEGY_BINARY_HEADER_SIZE;

/// For readers and failed writers, which have nothing to flush.
struct AbandonSegy {
  void operator()(segy_file* file) const { static_cast<void>(segy_close(file)); }
};

/// A new SEG-Y file of IEEE floats. Failures throw RunError.
class SegyWriter {
 public:
  explicit SegyWriter(const std::filesystem::path& path)
      : path_(path), file_(segy_open(path.c_str(), "w+b")) {
    check(file_ ? SEGY_OK : SEGY_FOPEN_ERROR);
  }

  void write_headers(const std::string& text, const std::string& binary) {
    check(segy_write_textheader(file_.get(), 0, text.c_str()));
    check(segy_write_binheader(file_.get(), binary.data()));
  }

  void append_trace(const std::string& header, std::span<const double> values) {
    std::vector<float> samples(values.begin(), values.end());
    const auto bytes = static_cast<int>(std::span(samples).size_bytes());
    check(segy_from_native(SEGY_IEEE_FLOAT_4_BYTE, std::ssize(samples), samples.data()));
    check(segy_write_traceheader(file_.get(), traces_, header.data(), first_trace_at, bytes));
    check(segy_writetrace(file_.get(), traces_, samples.data(), first_trace_at, bytes));
    ++traces_;
  }

  void close() { check(segy_close(file_.release())); }

 private:
  /// segyio fails only where the C library has, which leaves the reason in errno.
  void check(int status) const {
    if (status != SEGY_OK) {
      const char* reason = std::strerror(errno);
      throw RunError(fmt::format("cannot write {}: {}", path_.string(), reason));
    }
  }

  std::filesystem::path path_;
  std::unique_ptr<segy_file, AbandonSegy> file_;
  int traces_ = 0;
};

}  // namespace

bool is_own_gather(const std::filesystem::path& path) {
  const std::unique_ptr<segy_file, AbandonSegy> file(segy_open(path.c_str(), "rb"));
  std::string text(segy_textheader_size(), '\0');
  return file && segy_read_textheader(file.get(), text.data()) == SEGY_OK &&
         text.starts_with(fmt::format("C 1 {}", segy::gather_title));
}

void check_segy_can_hold(const GatherGeometry& geometry) {
  static_cast<void>(segy::GatherHeaders(geometry));
}

double segy_bytes(const GatherGeometry& geometry) {
  return first_trace_at +
         static_cast<double>(geometry.receivers.size()) *
             (SEGY_TRACE_HEADER_SIZE + sizeof(float) * static_cast<double>(geometry.samples));
}

void write_segy_gather(const std::filesystem::path& path, const GatherGeometry& geometry,
                       const hdf5::Dataset& traces) {
  const segy::GatherHeaders headers(geometry);
  const hsize_t receivers = geometry.receivers.size();
  const auto samples = static_cast<hsize_t>(geometry.samples);
  if (traces.extents() != std::vector{receivers, samples}) {
    throw RunError(fmt::format("cannot write {}: the record is not {} traces of {} samples",
                               path.string(), receivers, samples));
  }
  PendingFile pending(path);
  SegyWriter writer(pending.path());
  writer.write_headers(headers.text(), headers.binary());
  constexpr hsize_t batch = 128;  // A read visits every chunk along its traces, however few.
  std::vector<double> values;
  for (hsize_t first = 0; first < receivers; first += batch) {
    const hsize_t count = std::min(batch, receivers - first);
    values.resize(count * samples);
    traces.read({{first, 0}, {count, samples}}, values);
    for (hsize_t i = 0; i < count; ++i) {
      writer.append_trace(headers.trace(static_cast<Index>(first + i)),
                          std::span(values).subspan(i * samples, samples));
    }
  }
  writer.close();
  pending.commit();
}

}  // namespace spillway
