#include "engine/storage.hpp"

namespace spillway {
namespace {

Space home_space(MemoryMode memory) {
  if (memory == MemoryMode::device) {
    return Space::device;
  }
  return memory == MemoryMode::managed ? Space::managed : Space::pinned;
}

}  // namespace

Storage::Storage(const Workload& workload, const Plan& plan, Device& device, Device& host) {
  std::vector<std::span<std::byte>> to_pin;
  for (const ArraySpec& spec : workload.arrays) {
    const Placement placement = place(workload, plan, spec);
    const auto view_at = [&](std::byte* base, Index slots) {
      return ArrayView{{base, spec.plane_bytes, static_cast<int>(placement.planes.begin),
                        static_cast<int>(slots)},
                       slots > 0 ? placement.planes : Range{}};
    };
    const auto view = [&](Device& owner, Space space, Index slots) {
      return view_at(allocate(owner, space, slots * spec.plane_bytes), slots);
    };
    const auto home = [&] {
      const Index bytes = placement.home * spec.plane_bytes;
      if (plan.memory != MemoryMode::staged || bytes == 0) {
        return view(device, home_space(plan.memory), placement.home);
      }
      to_pin.emplace_back(buffers_.emplace_back(device.allocate_to_pin(bytes)).get(), bytes);
      return view_at(to_pin.back().data(), placement.home);
    };
    StoredArray array{.role = spec.role,
                      .planes = placement.planes,
                      .plane_bytes = spec.plane_bytes,
                      .home = home(),
                      .inbox = view(device, Space::pinned, placement.inbox),
                      .outbox = view(device, Space::pinned, placement.outbox),
                      .ring = spec.shares_ring_of ? arrays_[*spec.shares_ring_of].ring
                                                  : view(device, Space::device, placement.ring),
                      .cpu_ring = view(host, Space::device, placement.cpu_ring),
                      .cpu_seam = view(device, Space::pinned, placement.cpu_seam)};
    if (placement.file > 0) {
      array.file = std::make_unique<PlaneFile>(*plan.scratch, placement.planes, spec.plane_bytes);
    }
    on_device_.arrays.push_back(array.ring.exists() ? array.ring : array.home);
    const ArrayView& cpu_temporary = array.cpu_ring.exists() ? array.cpu_ring : array.cpu_seam;
    on_host_.arrays.push_back(array.home.exists() ? array.home : cpu_temporary);
    arrays_.push_back(std::move(array));
  }

  const Index buffer_bytes = transfer_buffer_bytes(workload, plan);
  for (int which = 0; which < std::min(workload.portion.count, 2); ++which) {
    transfer_buffers_[which] =
        std::span(allocate(device, Space::pinned, buffer_bytes), buffer_bytes);
  }

  take_tables(workload, plan, device, host);
  // Last, since other calls to the device would wait for it.
  for (const std::span<std::byte> memory : to_pin) {
    pinning_.push_back(device.start_pinning(memory));
  }
}

void Storage::take_tables(const Workload& workload, const Plan& plan, Device& device,
                          Device& host) {
  const bool is_apart = &device != &host;
  const auto make_room = [&](std::array<Buffer, 2>& buffers, Index bytes) {
    buffers = {};
    buffers = {device.allocate(Space::pinned, bytes),
               is_apart ? device.allocate(Space::device, bytes) : nullptr};
  };
  if (const Index bytes = workload.record_bytes(plan.steps_per_pass); bytes > side_bytes_) {
    side_bytes_ = bytes;
    make_room(records_, record_sides(workload, plan) * bytes);
  }
  const Index table_bytes = workload.tables.size();
  if (table_bytes > table_room_) {
    table_room_ = table_bytes;
    make_room(tables_, table_bytes);
  }
  std::copy_n(workload.tables.data(), table_bytes, tables_[0].get());
  if (is_apart && table_bytes > 0) {
    device.copy(Stream::compute, Direction::to_device, tables_[1].get(), tables_[0].get(),
                table_bytes);
    device.synchronize();
  }
  on_host_.tables = tables_[0].get();
  on_host_.records = records_[0].get();
  on_device_.tables = tables_[is_apart ? 1 : 0].get();
  on_device_.records = records_[is_apart ? 1 : 0].get();
}

void Storage::finish_pinning() {
  for (std::future<Buffer>& pinning : pinning_) {
    if (pinning.valid()) {
      pins_.push_back(pinning.get());
    }
  }
}

std::vector<const StoredArray*> Storage::arrays_in(std::span<const Traffic> traffic,
                                                   bool Traffic::*kind) const {
  std::vector<const StoredArray*> found;
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    if (traffic[i].*kind) {
      found.push_back(&arrays_[i]);
    }
  }
  return found;
}

Workspace Storage::device_workspace(int side, Index planes_before) const {
  Workspace workspace = on_device_;
  workspace.records += side * side_bytes_;
  for (ArrayView& view : workspace.arrays) {
    if (view.ring.slots < view.planes.size()) {
      view.ring.first -= static_cast<int>(planes_before % view.ring.slots);
    }
  }
  return workspace;
}

Workspace Storage::host_workspace(int side) const {
  Workspace workspace = on_host_;
  workspace.records += side * side_bytes_;
  return workspace;
}

std::byte* Storage::allocate(Device& device, Space space, Index bytes) {
  return bytes > 0 ? buffers_.emplace_back(device.allocate(space, bytes)).get() : nullptr;
}

Index copy_planes(Device& device, Stream stream, Direction direction, const ArrayView& to,
                  const ArrayView& from, Range planes) {
  const Range common = planes.clipped(to.planes).clipped(from.planes);
  const Index plane_bytes = to.ring.stride;
  to.for_each_run(common, [&](Range outer, std::byte* target) {
    from.for_each_run(outer, [&](Range run, const std::byte* source) {
      device.copy(stream, direction, target + (run.begin - outer.begin) * plane_bytes, source,
                  run.size() * plane_bytes);
    });
  });
  return common.size() * plane_bytes;
}

}  // namespace spillway
