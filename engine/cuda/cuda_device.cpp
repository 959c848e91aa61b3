#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/cuda/managed.hpp"
#include "engine/gpus.hpp"
#include "engine/host_memory.hpp"
#include "kernels/cuda/check.hpp"
#include "kernels/cuda/trial.hpp"

namespace spillway {
namespace {

using cuda::check;
using cuda::report;

constexpr bool managed_build = SPILLWAY_MANAGED != 0;

class CudaEvent final : public Event {
 public:
  CudaEvent() { check(cudaEventCreate(&event_), "create an event"); }
  CudaEvent(const CudaEvent&) = delete;
  CudaEvent& operator=(const CudaEvent&) = delete;
  ~CudaEvent() override { report(cudaEventDestroy(event_), "destroy an event"); }

  static cudaEvent_t of(const Event& event) { return static_cast<const CudaEvent&>(event).event_; }

 private:
  cudaEvent_t event_ = nullptr;
};

class CudaStream {
 public:
  CudaStream() {
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "create a stream");
  }
  CudaStream(const CudaStream&) = delete;
  CudaStream& operator=(const CudaStream&) = delete;
  ~CudaStream() { report(cudaStreamDestroy(stream_), "destroy a stream"); }

  cudaStream_t get() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

Buffer allocate_on_gpu(Index bytes) {
  void* address = nullptr;
  const std::string action = "allocate " + format_bytes(bytes) + " of GPU memory";
  check(cudaMalloc(&address, bytes), action.c_str());
  Buffer buffer(static_cast<std::byte*>(address),
                [](std::byte* own) { report(cudaFree(own), "free GPU memory"); });
  // No kernel writes the padding of rows, but copies of whole planes read it.
  check(cudaMemset(address, 0, bytes), "clear GPU memory");
  check(cudaDeviceSynchronize(), "clear GPU memory");
  return buffer;
}

/// Returns what unpins the memory. A few threads pin faster than one, if it has several pieces.
Buffer pin(std::span<std::byte> memory, Index piece_bytes, int gpu) {
  constexpr std::size_t most_threads = 6;
  const std::string action = "pin " + format_bytes(std::ssize(memory)) + " of host memory";
  std::vector<std::span<std::byte>> pieces;
  for_each_piece(
      memory.data(), memory.data(), std::ssize(memory), piece_bytes,
      [&](Index offset, Index bytes) { pieces.push_back(memory.subspan(offset, bytes)); });
  const auto pins = std::make_shared<std::vector<Buffer>>(pieces.size());
  const auto pin_from = [&](std::size_t first) {
    check(cudaSetDevice(gpu), "choose the GPU");
    for (std::size_t i = first; i < pieces.size(); i += most_threads) {
      check(cudaHostRegister(pieces[i].data(), pieces[i].size(), cudaHostRegisterDefault),
            action.c_str());
      (*pins)[i] = {pieces[i].data(),
                    [](std::byte* own) { report(cudaHostUnregister(own), "unpin host memory"); }};
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t first = 1; first < std::min(pieces.size(), most_threads); ++first) {
    others.push_back(std::async(std::launch::async, pin_from, first));
  }
  pin_from(0);
  std::ranges::for_each(others, &std::future<void>::get);
  return {memory.data(), [pins](std::byte*) { pins->clear(); }};
}

/// Pinning huge pages that all threads have touched is several times faster than cudaHostAlloc.
Buffer allocate_pinned(Index bytes, Index piece_bytes, int gpu) {
  Buffer pages = allocate_host_pages(bytes);
  Buffer pinned = pin({pages.get(), static_cast<std::size_t>(bytes)}, piece_bytes, gpu);
  Buffer both(pages.get(),
              [unpin = pinned.get_deleter(), free_pages = pages.get_deleter()](std::byte* own) {
                unpin(own);
                free_pages(own);
              });
  std::ignore = pages.release();
  std::ignore = pinned.release();
  return both;
}

class CudaDevice final : public Device {
 public:
  /// That GPU must be the thread's current one.
  CudaDevice(int number, Index piece_bytes) : number_(number), piece_bytes_(piece_bytes) {}

  DeviceInfo info() const override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, number_), "query the GPU");
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &total_bytes), "query free GPU memory");
    // An integrated GPU's figure leaves out the page cache, which gives way.
    const Index free =
        has(cudaDevAttrIntegrated) ? available_host_memory().bytes : static_cast<Index>(free_bytes);
    return {.name = properties.name,
            .identity = {properties.uuid.bytes, sizeof(properties.uuid.bytes)},
            .free_bytes = less_runtime_reserve(free),
            .addresses_pinned = has(cudaDevAttrCanUseHostPointerForRegisteredMem),
            .concurrent_managed = managed_build && has(cudaDevAttrManagedMemory) &&
                                  has(cudaDevAttrConcurrentManagedAccess),
            .uses_host_memory = has(cudaDevAttrIntegrated),
            // Fusing repeats some work, which slow float64 units cannot afford.
            .fuses_up_to = ask(cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 4 ? 8 : 4,
            .cuda_number = number_};
  }

  Buffer allocate(Space space, Index bytes) override {
    if (space != Space::managed) {
      return space == Space::device ? allocate_on_gpu(bytes)
                                    : allocate_pinned(bytes, piece_bytes_, number_);
    }
#if SPILLWAY_MANAGED
    return cuda::allocate_managed(bytes);
#else
    throw RunError("this build has no managed memory");
#endif
  }

  Buffer allocate_to_pin(Index bytes) override {
    return allocate_host_pages(bytes);
  }

  std::future<Buffer> start_pinning(std::span<std::byte> memory) override {
    return std::async(std::launch::async, pin, memory, piece_bytes_, number_);
  }

  void copy(Stream stream, Direction /*direction*/, std::byte* to, const std::byte* from,
            Index bytes) override {
    for_each_piece(to, from, bytes, piece_bytes_, [&](Index offset, Index part) {
      check(cudaMemcpyAsync(to + offset, from + offset, part, cudaMemcpyDefault, native(stream)),
            "copy");
    });
  }

  void copy_strips(Stream stream, Direction direction, StripsAt<std::byte> to,
                   StripsAt<const std::byte> from, const Strips& strips) override {
    const bool upwards = direction == Direction::to_device;
    const std::byte* host = upwards ? from.first : to.first;
    int pieces = 0;
    for_each_piece(host, host, strips.planes.size() * (upwards ? from.stride : to.stride),
                   piece_bytes_, [&](Index, Index) { ++pieces; });
    if (pieces > 1 || std::max(to.stride, from.stride) > ask(cudaDevAttrMaxPitch)) {
      Device::copy_strips(stream, direction, to, from, strips);
      return;
    }
    check(cudaMemcpy2DAsync(to.first, to.stride, from.first, from.stride, strips.bytes.size(),
                            strips.planes.size(), cudaMemcpyDefault, native(stream)),
          "copy");
  }

  void launch(Stream stream, std::unique_ptr<Kernel> kernel,
              std::span<const Access> /*accesses*/) override {
    kernel->run_on_cuda(native(stream));
  }

  std::unique_ptr<Event> record(Stream stream) override {
    auto event = std::make_unique<CudaEvent>();
    check(cudaEventRecord(CudaEvent::of(*event), native(stream)), "record an event");
    return event;
  }

  void wait(Stream stream, const Event& event) override {
    check(cudaStreamWaitEvent(native(stream), CudaEvent::of(event), 0), "order two streams");
  }

  void synchronize(const Event& event) override {
    check(cudaEventSynchronize(CudaEvent::of(event)), "finish its work");
  }

  void synchronize() override {
    for (const CudaStream& stream : streams_) {
      check(cudaStreamSynchronize(stream.get()), "finish its work");
    }
  }

  double seconds_between(const Event& earlier, const Event& later) override {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, CudaEvent::of(earlier), CudaEvent::of(later)),
          "time its work");
    return milliseconds / 1e3;
  }

#if SPILLWAY_MANAGED
  void prefetch(Stream stream, Direction direction, const std::byte* address,
                Index bytes) override {
    cuda::prefetch(address, bytes, direction, number_, native(stream));
  }

  void advise_read_mostly(const std::byte* address, Index bytes) override {
    cuda::advise_read_mostly(address, bytes, number_);
  }
#endif

 private:
  cudaStream_t native(Stream stream) const {
    return streams_[static_cast<int>(stream)].get();
  }

  bool has(cudaDeviceAttr attribute) const {
    return ask(attribute) != 0;
  }

  int ask(cudaDeviceAttr attribute) const {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, attribute, number_), "query the GPU");
    return value;
  }

  int number_;
  Index piece_bytes_;
  std::array<CudaStream, stream_count> streams_;
};

std::string dotted(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

/// CUDA's reason, with the cure where there is one.
std::string explain_unusable(cudaError_t status, int driver_version, int number) {
  std::string reason = cudaGetErrorString(status);
  const std::string newer_driver = fmt::format(
      "the driver is for CUDA {} and this build for {}, so update the driver or build with that "
      "toolkit",
      dotted(driver_version), cuda_version());
  if (status == cudaErrorInsufficientDriver) {
    return reason + "; " + newer_driver;
  }
  constexpr std::array lacks_code{cudaErrorNoKernelImageForDevice, cudaErrorInvalidDeviceFunction,
                                  cudaErrorUnsupportedPtxVersion,  cudaErrorJitCompilerNotFound,
                                  cudaErrorJitCompilationDisabled, cudaErrorInvalidPtx};
  cudaDeviceProp gpu{};
  if (std::ranges::count(lacks_code, status) == 0 ||
      cudaGetDeviceProperties(&gpu, number) != cudaSuccess) {
    return reason;
  }
  return fmt::format(
      "{} cannot run this build's kernels: {}; build with -DCMAKE_CUDA_ARCHITECTURES={}{}{}",
      gpu.name, reason, gpu.major, gpu.minor,
      status == cudaErrorUnsupportedPtxVersion ? "; or else, " + newer_driver : "");
}

}  // namespace

FoundDevice find_cuda_device(int turn, Index piece_bytes) {
  int driver_version = 0;
  if (cudaDriverGetVersion(&driver_version) != cudaSuccess || driver_version == 0) {
    return {nullptr, "no NVIDIA driver is installed"};
  }
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  const int number = turn % std::max(count, 1);
  if (status == cudaSuccess) {
    status = cudaSetDevice(number);
  }
  if (status == cudaSuccess) {
    status = cuda::try_empty_kernel();
  }
  if (status != cudaSuccess) {
    return {nullptr, explain_unusable(status, driver_version, number)};
  }
  return {std::make_unique<CudaDevice>(number, piece_bytes), ""};
}

std::string cuda_version() {
  return dotted(CUDART_VERSION);
}

}  // namespace spillway
