#include "kernels/runtime/cuda_code.hpp"

#include <cstdio>

#include <cuda.h>
#include <fmt/format.h>

#include "kernels/cuda/fused_blocks.cuh"
#include "kernels/cuda/general_parts.cuh"
#include "kernels/runtime/cache.hpp"
#include "kernels/runtime/nvrtc.hpp"
#include "kernels/runtime/shared_library.hpp"
#include "kernels/runtime/sweep.hpp"

namespace spillway {
namespace {

/// The runtime library cannot load modules before CUDA 12.8. Linking the driver instead would keep
/// the program from starting on a machine with none.
struct CudaDriver {
  SharedLibrary library{"libcuda.so.1"};
  SPILLWAY_IMPORT(cuFuncGetAttribute);
  SPILLWAY_IMPORT(cuFuncSetAttribute);
  SPILLWAY_IMPORT(cuGetErrorString);
  SPILLWAY_IMPORT(cuLaunchKernelEx);
  SPILLWAY_IMPORT(cuMemcpyDtoH);
  SPILLWAY_IMPORT(cuModuleGetFunction);
  SPILLWAY_IMPORT(cuModuleGetGlobal);
  SPILLWAY_IMPORT(cuModuleLoadData);
  SPILLWAY_IMPORT(cuModuleUnload);

  void check(CUresult status, const char* action) const {
    if (const char* reason = nullptr; status != CUDA_SUCCESS) {
      throw RunError(fmt::format(
          "CUDA cannot {}: {}", action,
          cuGetErrorString(status, &reason) == CUDA_SUCCESS ? reason : "an unknown error"));
    }
  }
};

const CudaDriver& cuda_driver() {
  static const CudaDriver driver;
  return driver;
}

class LoadedModule final : public CudaCode {
 public:
  LoadedModule(const CudaBinary& binary, bool fused) {
    CUmodule loaded = nullptr;
    driver_.check(driver_.cuModuleLoadData(&loaded, binary.image.c_str()), loading);
    module_ = {loaded, [](CUmodule own) {
                 if (cuda_driver().cuModuleUnload(own) != CUDA_SUCCESS) {
                   std::fputs("warning: CUDA cannot unload a compiled equation\n", stderr);
                 }
               }};
    sweep_kernel_ = function_named(binary.sweep_kernel);
    face_kernel_ = binary.face_kernel.empty() ? nullptr : function_named(binary.face_kernel);
    starts_early_ = attribute(CU_FUNC_ATTRIBUTE_PTX_VERSION) >= 90;
    if (!fused) {
      shape_ = read_shape<cuda::GeneralShape>();
      return;
    }
    fused_blocks_.emplace(read_shape<cuda::FusedShape>(),
                          attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
    driver_.check(
        driver_.cuFuncSetAttribute(sweep_kernel_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                   fused_blocks_->most_shared_bytes()),
        loading);
  }

  void launch(const RuntimeFusedSweep& sweep, void* stream) const override {
    cuda::FusedLaunch shape = fused_blocks_.value().launch_of(sweep.frame);
    std::vector<std::byte> bytes = sweep.packed();
    std::array<void*, 2> arguments{bytes.data(), &shape.tiling};
    queue(sweep_kernel_, shape.blocks, shape.threads, arguments.data(), stream, shape.shared_bytes);
  }

  void launch(const RuntimeSweep& sweep, void* stream) const override {
    const bool is_direct = shape_.way == cuda::GeneralShape::Way::direct;
    std::vector<Array<cuda::NearImages, 3>> images(is_direct ? sweep.inputs.size() : 0);
    cuda::find_images(std::span(sweep.inputs).first(images.size()), images);
    cuda::for_each_part(shape_, sweep.grid, sweep.planes, [&](cuda::GeneralPart part) {
      std::vector<std::byte> bytes = sweep.packed(part.planes);
      // The driver takes as many of these as the kernel has parameters.
      std::array<void*, 4> arguments{bytes.data(),
                                     is_direct ? static_cast<void*>(images.data()) : &part.depth,
                                     &part.first_row, &part.band_bits};
      queue(sweep_kernel_, part.blocks, part.threads, arguments.data(), stream);
    });
    if (face_kernel_ != nullptr) {
      launch_face_cells(sweep, stream);
    }
  }

 private:
  static constexpr const char* loading = "load a compiled equation";

  template <class Shape>
  Shape read_shape() const {
    CUdeviceptr address = 0;
    Shape shape{};
    driver_.check(
        driver_.cuModuleGetGlobal(&address, nullptr, module_.get(), CudaBinary::shape_variable),
        loading);
    driver_.check(driver_.cuMemcpyDtoH(&shape, address, sizeof(shape)), loading);
    return shape;
  }

  int attribute(CUfunction_attribute which) const {
    int value = 0;
    driver_.check(driver_.cuFuncGetAttribute(&value, which, sweep_kernel_), loading);
    return value;
  }

  CUfunction function_named(const std::string& name) const {
    CUfunction function = nullptr;
    driver_.check(driver_.cuModuleGetFunction(&function, module_.get(), name.c_str()), loading);
    return function;
  }

  void launch_face_cells(const RuntimeSweep& sweep, void* stream) const {
    constexpr int threads = 128;
    const Array<int, 3>& extent = sweep.grid.extent;
    const Array<CellBlock, 6> blocks =
        face_blocks(sweep.compiled->source().face_depths, extent,
                    {{0, 0, static_cast<int>(sweep.planes.begin)},
                     {extent[0], extent[1], static_cast<int>(sweep.planes.end)}});
    Index cells = 0;
    for (const CellBlock& block : blocks.items) {
      cells += block.cells();
    }
    std::vector<std::byte> face_sweep = sweep.packed(sweep.planes);
    append_bytes(face_sweep, blocks);
    append_bytes(face_sweep, cells);
    if (void* argument = face_sweep.data(); cells > 0) {
      queue(face_kernel_, static_cast<unsigned>(ceil_div(cells, threads)), threads, &argument,
            stream);
    }
  }

  void queue(CUfunction kernel, dim3 blocks, dim3 threads, void** arguments, void* stream,
             unsigned shared_bytes = 0) const {
    CUlaunchAttribute early{};
    early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
    early.value.programmaticStreamSerializationAllowed = 1;
    const CUlaunchConfig configuration{blocks.x,     blocks.y,
                                       blocks.z,     threads.x,
                                       threads.y,    threads.z,
                                       shared_bytes, static_cast<CUstream>(stream),
                                       &early,       starts_early_ ? 1U : 0U};
    driver_.check(driver_.cuLaunchKernelEx(&configuration, kernel, arguments, nullptr),
                  "launch a kernel");
  }

  const CudaDriver& driver_ = cuda_driver();
  std::shared_ptr<CUmod_st> module_;
  CUfunction sweep_kernel_ = nullptr;
  CUfunction face_kernel_ = nullptr;
  cuda::GeneralShape shape_{};
  std::optional<cuda::FusedBlocks> fused_blocks_;
  bool starts_early_ = false;
};

}  // namespace

std::unique_ptr<CudaCode> load_cuda_code(const UpdateSource& source, int gpu) {
  // This also makes the GPU's context the thread's own, for the driver's calls.
  cuda::check(cudaSetDevice(gpu), "choose the GPU");
  int major = 0;
  int minor = 0;
  cuda::check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, gpu),
              "query the GPU");
  cuda::check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, gpu),
              "query the GPU");
  const int architecture = 10 * major + minor;
  std::unique_ptr<CudaCode> code;
  const bool was_compiled = load_or_compile(
      cuda_key(source, architecture),
      [&] { return compile_for_cuda(source, architecture).packed(); },
      [&](const std::string& bytes) {
        code =
            std::make_unique<LoadedModule>(CudaBinary::unpacked(bytes), source.wiring.has_value());
      });
  code->was_compiled = was_compiled;
  return code;
}

}  // namespace spillway
