#include "kernels/runtime/sweep.hpp"

#include <stdexcept>

#include "kernels/openmp/fused.hpp"
#include "kernels/openmp/general.hpp"

namespace spillway {

std::vector<std::byte> RuntimeSweep::packed(Range part) const {
  std::vector<std::byte> bytes;
  bytes.reserve(sizeof(SweepHead) + (inputs.size() + outputs.size()) * sizeof(Operand) +
                update.size() + sweep_tail_bytes);
  append_bytes(bytes, SweepHead{grid, static_cast<int>(part.begin), static_cast<int>(part.end), 0});
  for (const std::vector<Operand>* operands : {&inputs, &outputs}) {
    for (const Operand& operand : *operands) {
      append_bytes(bytes, operand);
    }
  }
  bytes.insert(bytes.end(), update.begin(), update.end());
  bytes.resize(bytes.size() + sweep_tail_bytes);
  return bytes;
}

std::vector<std::byte> RuntimeFusedSweep::packed() const {
  std::vector<std::byte> bytes;
  append_bytes(bytes, frame);
  bytes.insert(bytes.end(), chains.begin(), chains.end());
  return bytes;
}

template <>
void run_on_host(const RuntimeFusedSweep& operation, Range /*rows*/) {
  const UpdateSource& source = operation.compiled->source();
  const HostEntry& entry = operation.compiled->host_code().entry;
  const std::vector<std::byte> sweep = operation.packed();
  openmp::for_each_fused_tile(operation.frame, source.wiring.value(), source.real_bytes,
                              [&](const Triple<Range>& tile) { entry.march(sweep.data(), tile); });
}

template <>
void run_on_cuda(const RuntimeFusedSweep& operation, void* stream) {
  operation.compiled->cuda_code().launch(operation, stream);
}

template <>
void run_on_kokkos(const RuntimeFusedSweep& /*operation*/, const void* /*space*/) {
  throw std::logic_error("Kokkos cannot compile at run time");
}

template <>
void run_on_host(const RuntimeSweep& operation, Range rows) {
  const HostEntry& entry = operation.compiled->host_code().entry;
  const std::vector<std::byte> sweep = operation.packed(operation.planes);
  openmp::for_each_tile(operation.grid, rows, operation.planes,
                        operation.compiled->source().real_bytes, entry.row_bytes,
                        [&](const Triple<Range>& tile) { entry.march(sweep.data(), tile); });
}

template <>
void run_on_cuda(const RuntimeSweep& operation, void* stream) {
  operation.compiled->cuda_code().launch(operation, stream);
}

template <>
void run_on_kokkos(const RuntimeSweep& /*operation*/, const void* /*space*/) {
  throw std::logic_error("Kokkos cannot compile at run time");
}

}  // namespace spillway
