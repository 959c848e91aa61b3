#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/formula/spelling.hpp"
#include "kernels/runtime/nvrtc.hpp"
#include "kernels/runtime/sweep.hpp"
#include "tests/support/cuda_test.hpp"
#include "tests/support/random_pde.hpp"

namespace spillway::test {
namespace {

/// A field for each function, whose one step stores its values for arguments of many sizes.
std::string deck_of_functions(std::string_view precision) {
  std::string text = fmt::format(R"-(
    grid = {{ shape = [301, 200, 1], spacing = 1, precision = "{}" }}
    time = {{ dt = 1, steps = 1 }}
    [pde.fields]
    a = {{ initial = "sin(x * y) * 2^(mod(x + y, 17) - 11)", rate = 0 }}
    b = {{ initial = "4 * cos(x + 3 * y)", rate = 0 }}
  )-",
                                 precision);
  const std::map<std::string_view, const char*> operands{{"asin", "b / 4"},
                                                         {"acos", "b / 4"},
                                                         {"atanh", "b / 4.1"},
                                                         {"acosh", "1 + abs(a)"},
                                                         {"ln", "abs(a) + 1e-9"},
                                                         {"log", "5 + b"},
                                                         {"log2", "abs(a) + 1e-9"},
                                                         {"log10", "abs(a) + 1e-9"},
                                                         {"sqrt", "abs(a)"},
                                                         {"pow", "abs(a) + 1e-5, b"},
                                                         {"mod", "a, 5 + b"},
                                                         {"atan2", "a, b"},
                                                         {"min", "a, b"},
                                                         {"max", "a, b"},
                                                         {"sum", "a / (5 + b), a < b"}};
  for (const formula::Function& function : formula::functions) {
    text += fmt::format("of_{0}.rate = \"{0}({1})\"\n", function.name,
                        operands.contains(function.name) ? operands.at(function.name) : "a");
  }
  return text;
}

using GpuPde = CudaTest;

TEST_F(GpuPde, EveryFunctionHasTheBitsOfTheCpu) {
  const TestFolder folder;
  for (const char* precision : {"float32", "float64"}) {
    const auto deck = folder.write("deck.toml", deck_of_functions(precision));
    const Results expected = run_deck(deck, {"run.backend=cpu"});
    EXPECT_EQ(expected.datasets.size(), formula::functions.size() + 2);
    EXPECT_EQ(differences(expected, run_deck(deck, {"run.backend=cuda"})), "") << precision;
  }
}

#if SPILLWAY_CUDA
/// That needs no GPU. These systems have corners, closed faces and functions.
TEST(Nvrtc, CompilesTypedEquations) {
  for (const int system : {0, 1}) {
    Dice dice(0);
    const RandomPde random(dice, {9, 9, 9}, system);
    Ranks alone;
    const Problem problem(random.deck(), {}, alone, {});
    const CudaBinary binary =
        compile_for_cuda(problem.equation->runtime_updates.at(0)->source(), 90);
    EXPECT_GT(binary.image.size(), 10'000);
    EXPECT_NE(binary.image.find(binary.sweep_kernel), std::string::npos);
    EXPECT_EQ(binary.face_kernel.empty(), system == 0);
  }
}

TEST(Nvrtc, CompilesFusedSteps) {
  for (int system = RandomPde::first_fused_system; system < RandomPde::systems; ++system) {
    Dice dice(0);
    const RandomPde random(dice, {9, 9, 9}, system);
    Ranks alone;
    const Problem problem(random.deck(), {}, alone, {});
    const UpdateSource& source = problem.equation->runtime_updates.back()->source();
    ASSERT_TRUE(source.wiring) << system;
    EXPECT_THAT(compile_for_cuda(source, 90).sweep_kernel, testing::HasSubstr("fused_kernel"));
  }
}
#endif

}  // namespace
}  // namespace spillway::test
