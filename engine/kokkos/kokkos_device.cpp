#include <cstdlib>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "engine/gpus.hpp"
#include "engine/host_memory.hpp"
#include "engine/kokkos/cards.hpp"
#include "engine/threaded_device.hpp"
#include "kernels/kokkos/launch.hpp"

namespace spillway {
namespace {

using kokkos::DeviceSpace;
using kokkos::Executor;
using kokkos::on_host;

#if defined(KOKKOS_HAS_SHARED_HOST_PINNED_SPACE)
using PinnedSpace = Kokkos::SharedHostPinnedSpace;
#else
using PinnedSpace = Kokkos::HostSpace;
#endif

template <class MemorySpace>
Buffer allocate_in(Index bytes, const char* kind) try {
  return {static_cast<std::byte*>(Kokkos::kokkos_malloc<MemorySpace>("spillway", bytes)),
          [](std::byte* own) { Kokkos::kokkos_free<MemorySpace>(own); }};
} catch (const std::exception& error) {
  throw RunError("cannot allocate " + format_bytes(bytes) + " of " + kind +
                 " memory: " + error.what());
}

template <class ToSpace, class FromSpace>
void copy_bytes(const Executor& space, std::byte* to, const std::byte* from, Index bytes) {
  using Unmanaged = Kokkos::MemoryTraits<Kokkos::Unmanaged>;
  const auto size = static_cast<std::size_t>(bytes);
  Kokkos::deep_copy(
      space, Kokkos::View<char*, ToSpace, Unmanaged>(reinterpret_cast<char*>(to), size),
      Kokkos::View<const char*, FromSpace, Unmanaged>(reinterpret_cast<const char*>(from), size));
}

/// Kokkos would make a call for each strip, so a kernel moves them, in words that divide any row.
struct StripCopy {
  using Word = std::uint32_t;

  StripsAt<std::byte> to;
  StripsAt<const std::byte> from;
  Index words;

  KOKKOS_FUNCTION void operator()(Index item) const {
    reinterpret_cast<Word*>(to.first + item / words * to.stride)[item % words] =
        reinterpret_cast<const Word*>(from.first + item / words * from.stride)[item % words];
  }
};

/// Each is a queue of its own on a GPU. On the host, every stream gets all the threads.
template <class Instance>
std::vector<Instance> instances_for_streams() {
#if KOKKOS_VERSION >= 40000
  if constexpr (!on_host) {
    return Kokkos::Experimental::partition_space(Instance(), std::vector<int>(stream_count, 1));
  }
#endif
  return std::vector<Instance>(stream_count);
}

/// Updates are only ever given memory of the execution space's own, even where that is the host.
/// Host spaces may be used only by the thread that started Kokkos, and have no link to hide.
class KokkosDevice final : public ThreadedDevice {
 public:
  KokkosDevice() : ThreadedDevice(!on_host) {}
  ~KokkosDevice() override { stop(); }

  DeviceInfo info() const override {
    const std::string name = std::string("Kokkos ") + Executor::name();
    if (on_host) {
      return {.name = name,
              .free_bytes = available_host_memory().bytes,
              .uses_host_memory = true,
              .fuses_up_to = 0};
    }
    const kokkos::Card card = kokkos::present_card();
    return {.name = card.name.empty() ? name : name + " on " + card.name,
            .identity = card.identity,
            .free_bytes = card.free_bytes ? std::optional(less_runtime_reserve(*card.free_bytes))
                                          : std::nullopt,
            .fuses_up_to = 0,
            .driving_threads = stream_count};
  }

  Buffer allocate(Space space, Index bytes) override {
    if (space == Space::device) {
      return allocate_in<DeviceSpace>(bytes, "GPU");
    }
    return on_host ? allocate_host_pages(bytes) : allocate_in<PinnedSpace>(bytes, "pinned host");
  }

  void copy(Stream stream, Direction direction, std::byte* to, const std::byte* from,
            Index bytes) override {
    constexpr std::array by_direction{&copy_bytes<DeviceSpace, PinnedSpace>,
                                      &copy_bytes<PinnedSpace, DeviceSpace>,
                                      &copy_bytes<DeviceSpace, DeviceSpace>};
    const auto copy_on = by_direction[static_cast<int>(direction)];
    post(stream, [=, &space = instance(stream)] { copy_on(space, to, from, bytes); });
  }

  void copy_strips(Stream stream, Direction direction, StripsAt<std::byte> to,
                   StripsAt<const std::byte> from, const Strips& strips) override {
    if (!Kokkos::SpaceAccessibility<Executor, PinnedSpace>::accessible) {
      Device::copy_strips(stream, direction, to, from, strips);
      return;
    }
    const StripCopy work{to, from, strips.bytes.size() / Index{sizeof(StripCopy::Word)}};
    post(stream, [work, planes = strips.planes.size(), &space = instance(stream)] {
      kokkos::for_each_item<Index>(space, planes * work.words, work);
    });
  }

  void launch(Stream stream, std::unique_ptr<Kernel> kernel,
              std::span<const Access> /*accesses*/) override {
    post(stream, [owned = std::shared_ptr<Kernel>(std::move(kernel)), &space = instance(stream)] {
      owned->run_on_kokkos(&space);
    });
  }

 private:
  void fence(Stream stream) override { instance(stream).fence(); }
  const Executor& instance(Stream stream) const { return instances_[static_cast<int>(stream)]; }

  std::vector<Executor> instances_ = instances_for_streams<Executor>();
};

Kokkos::ScopeGuard start_kokkos([[maybe_unused]] int turn) {
#if KOKKOS_VERSION >= 40300
  Kokkos::InitializationSettings settings;
  if (!on_host && std::getenv("KOKKOS_DEVICE_ID") == nullptr) {
    settings.set_device_id(turn % Kokkos::num_devices());
  }
  return Kokkos::ScopeGuard(settings);
#else
  static_assert(on_host, "Spillway needs Kokkos 4.3 or later for a GPU");
  int no_arguments = 0;
  return Kokkos::ScopeGuard(no_arguments, nullptr);
#endif
}

}  // namespace

FoundDevice find_kokkos_device(int turn) {
  if (kokkos::gpu_is_absent()) {
    return {nullptr, std::string("Kokkos finds no GPU for its ") + Executor::name() + " space"};
  }
  static const Kokkos::ScopeGuard session = start_kokkos(turn);  // It can start only once.
  return {std::make_unique<KokkosDevice>(), ""};
}

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         " (" + Executor::name() + ")";
}

}  // namespace spillway
