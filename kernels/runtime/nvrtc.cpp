#include "kernels/runtime/nvrtc.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <sstream>

#include <cuda.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nvrtc.h>

#include "kernels/runtime/shared_library.hpp"

namespace spillway {
namespace {

constexpr int cuda_major = CUDA_VERSION / 1000;

SharedLibrary open_nvrtc() {
  const std::string name = fmt::format("libnvrtc.so.{}", cuda_major);
  for (const std::string folder : {"", SPILLWAY_CUDA_LIBRARIES "/"}) {
    try {
      return SharedLibrary(folder + name);
    } catch (const RunError&) {
      // A job that has not loaded CUDA's module may still find the toolkit of the build.
    }
  }
  throw InputError(fmt::format(
      "the GPU needs NVRTC for this equation, and {} is not found; load the module of CUDA {}, or "
      "add its libraries to LD_LIBRARY_PATH, or use run.backend = \"cpu\"",
      name, cuda_major));
}

struct Nvrtc {
  SharedLibrary library = open_nvrtc();
  SPILLWAY_IMPORT(nvrtcAddNameExpression);
  SPILLWAY_IMPORT(nvrtcCompileProgram);
  SPILLWAY_IMPORT(nvrtcCreateProgram);
  SPILLWAY_IMPORT(nvrtcDestroyProgram);
  SPILLWAY_IMPORT(nvrtcGetCUBIN);
  SPILLWAY_IMPORT(nvrtcGetCUBINSize);
  SPILLWAY_IMPORT(nvrtcGetErrorString);
  SPILLWAY_IMPORT(nvrtcGetLoweredName);
  SPILLWAY_IMPORT(nvrtcGetNumSupportedArchs);
  SPILLWAY_IMPORT(nvrtcGetPTX);
  SPILLWAY_IMPORT(nvrtcGetPTXSize);
  SPILLWAY_IMPORT(nvrtcGetProgramLog);
  SPILLWAY_IMPORT(nvrtcGetProgramLogSize);
  SPILLWAY_IMPORT(nvrtcGetSupportedArchs);

  void check(nvrtcResult result) const {
    if (result != NVRTC_SUCCESS) {
      throw RunError(fmt::format("NVRTC failed: {}", nvrtcGetErrorString(result)));
    }
  }

  /// The newest that it knows, of those that a GPU can run.
  int nearest_architecture(int wanted) const {
    int count = 0;
    check(nvrtcGetNumSupportedArchs(&count));
    std::vector<int> known(count);
    check(nvrtcGetSupportedArchs(known.data()));
    const auto newer = std::ranges::upper_bound(known, wanted);
    return newer == known.begin() ? wanted : *(newer - 1);
  }

  template <class Size, class Get>
  std::string fetch(nvrtcProgram program, Size size, Get get) const {
    std::size_t bytes = 0;
    check(size(program, &bytes));
    std::string contents(bytes, '\0');
    check(get(program, contents.data()));
    return contents;
  }
};

constexpr std::array nvrtc_options{"--std=c++20", "--fmad=false", "-w",
                                   "--device-as-default-execution-space"};

std::string module_text(const UpdateSource& source) {
  return source.checked_text() + fmt::format(R"(#include "kernels/cuda/{0}.cuh"
using Kernel = spillway::cuda::{1}Kernel<spillway::Update, {2}>;
extern "C" {{ __device__ spillway::cuda::{1}Shape {3} = Kernel::shape; }}
)",
                                             source.wiring ? "fused" : "general_choice",
                                             source.wiring ? "Fused" : "General", source.flat,
                                             CudaBinary::shape_variable);
}

}  // namespace

std::string CudaBinary::packed() const {
  return sweep_kernel + '\n' + face_kernel + '\n' + image;
}

CudaBinary CudaBinary::unpacked(const std::string& bytes) {
  std::istringstream lines(bytes);
  CudaBinary binary;
  std::getline(std::getline(lines, binary.sweep_kernel), binary.face_kernel);
  binary.image = bytes.substr(lines.tellg());
  return binary;
}

std::string cuda_key(const UpdateSource& source, int architecture) {
  return fmt::format("{} CUDA {} sm_{} {}\n{}", source.headers_fingerprint(), cuda_major,
                     architecture, fmt::join(nvrtc_options, " "), module_text(source));
}

CudaBinary compile_for_cuda(const UpdateSource& source, int architecture) {
  static const Nvrtc nvrtc;
  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const EmbeddedFile& header : source.all_headers()) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram program = nullptr;
  nvrtc.check(nvrtc.nvrtcCreateProgram(&program, module_text(source).c_str(), "update.cu",
                                       static_cast<int>(names.size()), texts.data(), names.data()));
  const std::shared_ptr<nvrtcProgram> owner(&program, [](nvrtcProgram* own) {
    if (nvrtc.nvrtcDestroyProgram(own) != NVRTC_SUCCESS) {
      std::fputs("warning: NVRTC cannot free a program\n", stderr);
    }
  });
  std::vector kernels{"Kernel::function"};
  if (source.has_face_cells()) {
    kernels.push_back("spillway::cuda::item_kernel<spillway::FaceSweep<spillway::Update>>");
  }
  for (const char* kernel : kernels) {
    nvrtc.check(nvrtc.nvrtcAddNameExpression(program, kernel));
  }

  // For a GPU that is newer than NVRTC, the driver finishes the work.
  const int known = nvrtc.nearest_architecture(architecture);
  const bool is_native = known == architecture;
  const std::string target = fmt::format("-arch={}_{}", is_native ? "sm" : "compute", known);
  std::vector options(nvrtc_options.begin(), nvrtc_options.end());
  options.push_back(target.c_str());
  if (nvrtc.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()) !=
      NVRTC_SUCCESS) {
    throw InputError(fmt::format(
        "NVRTC could not compile the equation; use run.backend = \"cpu\". It said: {:.1500}",
        nvrtc.fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog).c_str()));
  }
  std::array lowered{"", ""};
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    nvrtc.check(nvrtc.nvrtcGetLoweredName(program, kernels[i], &lowered.at(i)));
  }
  const std::string image = is_native
                                ? nvrtc.fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN)
                                : nvrtc.fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX);
  return {lowered[0], lowered[1], image};
}

}  // namespace spillway
