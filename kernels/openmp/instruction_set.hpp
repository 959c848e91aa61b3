#pragma once

#include <string_view>

namespace spillway::openmp {

enum class InstructionSet { baseline, avx2, avx512 };

/// The widest set that this processor has. All give the same bits.
inline InstructionSet instruction_set() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
    return InstructionSet::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return InstructionSet::avx2;
  }
#endif
  return InstructionSet::baseline;
}

constexpr std::string_view name_of(InstructionSet set) {
  if (set == InstructionSet::baseline) {
    return "baseline";
  }
  return set == InstructionSet::avx2 ? "AVX2" : "AVX-512";
}

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2,fma"), gnu::flatten]] void call_with_avx2(const Work& work) {
  work();
}

template <class Work>
[[gnu::target("avx512bw,avx512vl,fma"), gnu::flatten]] void call_with_avx512(const Work& work) {
  work();
}
#endif

/// Calls `work`, compiled for this processor's instruction set.
template <class Work>
void call_vectorised(const Work& work) {
#ifdef __x86_64__
  const InstructionSet set = instruction_set();
  if (set == InstructionSet::avx512) {
    return call_with_avx512(work);
  }
  if (set == InstructionSet::avx2) {
    return call_with_avx2(work);
  }
#endif
  work();
}

/// For `work` that has no vector loop, but needs the instruction for `multiply_add`. It is compiled
/// once for all the sets that have that.
template <class Work>
void call_with_fma(const Work& work) {
#ifdef __x86_64__
  if (instruction_set() != InstructionSet::baseline) {
    return call_with_avx2(work);
  }
#endif
  work();
}

}  // namespace spillway::openmp
