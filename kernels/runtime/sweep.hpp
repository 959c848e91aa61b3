#pragma once

#include <cstring>
#include <optional>

#include "kernels/backends.hpp"
#include "kernels/runtime/cuda_code.hpp"
#include "kernels/runtime/host_code.hpp"

namespace spillway {

/// An update that is compiled once the run knows which processors it will use.
class RuntimeUpdate {
 public:
  explicit RuntimeUpdate(UpdateSource source) : source_(std::move(source)) {}

  const UpdateSource& source() const { return source_; }

  /// These two may run at once. They return whether the cache lacked it, and throw InputError if
  /// there is then no compiler.
  bool prepare_for_host() { return host_.emplace(source_).was_compiled; }
  bool prepare_for_cuda(int gpu) { return (cuda_ = load_cuda_code(source_, gpu))->was_compiled; }

  const HostCode& host_code() const { return host_.value(); }
  const CudaCode& cuda_code() const { return *cuda_; }

 private:
  UpdateSource source_;
  std::optional<HostCode> host_;
  std::unique_ptr<CudaCode> cuda_;
};

template <class T>
void append_bytes(std::vector<std::byte>& bytes, const T& value) {
  bytes.resize(bytes.size() + sizeof(T));
  std::memcpy(&bytes[bytes.size() - sizeof(T)], &value, sizeof(T));
}

/// A GeneralSweep of such an update, and then its face cells. It runs the same kernels.
struct RuntimeSweep {
  static constexpr bool divisible_by_rows = true;

  const RuntimeUpdate* compiled;
  SweepGrid grid;
  Range planes;
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  std::vector<std::byte> update;  ///< The values of the update's members.

  /// The GeneralSweep's bytes, for some of the planes.
  std::vector<std::byte> packed(Range part) const;
};

/// A FusedSweep of such a chain.
struct RuntimeFusedSweep {
  const RuntimeUpdate* compiled;
  FusedFrame frame;
  std::vector<std::byte> chains;  ///< The values of its members, for each step.

  std::vector<std::byte> packed() const;
};

template <>
void run_on_host(const RuntimeFusedSweep& operation, Range rows);
template <>
void run_on_cuda(const RuntimeFusedSweep& operation, void* stream);
template <>
void run_on_kokkos(const RuntimeFusedSweep& operation, const void* space);

template <>
void run_on_host(const RuntimeSweep& operation, Range rows);
template <>
void run_on_cuda(const RuntimeSweep& operation, void* stream);
template <>
void run_on_kokkos(const RuntimeSweep& operation, const void* space);

}  // namespace spillway
