#include <array>
#include <memory>
#include <string>

#include <gtest/gtest.h>
#include <nvrtc.h>

namespace {

/// NVRTC has no standard library, and needs no GPU to compile.
TEST(Nvrtc, CompilesTheGeneralKernel) {
  const char* source = R"(
    #include "kernels/cuda/general.cuh"
    #include "docs/examples/gray_scott/update.hpp"
    #include "tests/support/random_updates.hpp")";
  nvrtcProgram created = nullptr;
  ASSERT_EQ(nvrtcCreateProgram(&created, source, "updates.cu", 0, nullptr, nullptr), NVRTC_SUCCESS);
  const std::shared_ptr<_nvrtcProgram> program(
      created, [](nvrtcProgram own) { EXPECT_EQ(nvrtcDestroyProgram(&own), NVRTC_SUCCESS); });
  for (const std::string update : {"gray_scott::Update<float>", "test::Mix<double, 1>"}) {
    const std::string kernel =
        "spillway::cuda::general_kernel<spillway::cuda::GeneralTile<spillway::" + update +
        ", 32, 8>>";
    ASSERT_EQ(nvrtcAddNameExpression(created, kernel.c_str()), NVRTC_SUCCESS);
  }
  const std::array options{"--std=c++20", "--gpu-architecture=sm_90", "--fmad=false",
                           "--device-as-default-execution-space", "-I" SPILLWAY_SOURCE_DIR};
  const nvrtcResult result = nvrtcCompileProgram(created, options.size(), options.data());

  std::size_t bytes = 0;
  ASSERT_EQ(nvrtcGetProgramLogSize(created, &bytes), NVRTC_SUCCESS);
  std::string log(bytes, '\0');
  ASSERT_EQ(nvrtcGetProgramLog(created, log.data()), NVRTC_SUCCESS);
  ASSERT_EQ(result, NVRTC_SUCCESS) << log;
  ASSERT_EQ(nvrtcGetCUBINSize(created, &bytes), NVRTC_SUCCESS);
  EXPECT_GT(bytes, 10'000);
}

}  // namespace
