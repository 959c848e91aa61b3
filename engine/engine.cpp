#include "engine/engine.hpp"

#include "core/parallel.hpp"
#include "engine/cpu_share.hpp"
#include "engine/file_residency.hpp"
#include "engine/profiler_range.hpp"

namespace spillway {

Engine::Engine(const Workload& workload, const Plan& plan, Processors processors,
               Timeline& timeline)
    : workload_(workload),
      plan_(plan),
      ranks_(processors.ranks),
      host_(processors.host),
      device_(plan.memory == MemoryMode::host ? processors.host : *processors.gpu),
      timeline_(timeline),
      storage_(workload, plan, device_, host_),
      drain_(device_),
      blocks_(plan.memory == MemoryMode::managed && plan.prefetch
                  ? std::make_unique<ManagedBlocks>(storage_, device_)
                  : nullptr),
      homes_(workload, plan_, storage_, device_, host_, blocks_.get(), ranks_),
      balancer_(plan.trial_share) {}

void Engine::load(ArrayId array, const FillPlanes& fill) {
  const StoredArray& stored = storage_.arrays()[array];
  load(array, stored.planes, fill);
  finish_load(stored);
}

void Engine::load_by_rows(ArrayId array, Index row_bytes, const FillStrips& fill) {
  homes_.write_by_rows(storage_.arrays()[array], row_bytes, fill);
  finish_load(storage_.arrays()[array]);
}

void Engine::finish_load(const StoredArray& array) {
  if (array.role == Role::read_only) {
    homes_.fill_ghosts(array, workload_.lean(plan_.steps_per_pass));
    if (plan_.memory == MemoryMode::managed) {
      device_.advise_read_mostly(array.home.ring.base, array.planes.size() * array.plane_bytes);
    }
  }
}

void Engine::load(ArrayId array, Range planes, const FillPlanes& fill) {
  load_strips(array, {planes, {0, workload_.arrays[array].plane_bytes}},
              [&](const Strips& part, StripsAt<std::byte> data) { fill(part.planes, data.first); });
}

void Engine::load_strips(ArrayId array, const Strips& strips, const FillStrips& fill) {
  homes_.write(storage_.arrays()[array], strips, fill);
}

void Engine::clear(ArrayId array) {
  const Index plane_bytes = workload_.arrays[array].plane_bytes;
  load(array, [plane_bytes](Range planes, std::byte* data) {
    constexpr Index piece = Index{1} << 20;
    const Index bytes = planes.size() * plane_bytes;
    parallel_for(ceil_div(bytes, piece), bytes, [&](Index i) {
      std::fill_n(data + i * piece, std::min(piece, bytes - i * piece), std::byte{});
    });
  });
}

void Engine::inspect(ArrayId array, Range planes, const VisitPlanes& visit) {
  inspect_strips(array, {planes.clipped(owned()), {0, workload_.arrays[array].plane_bytes}},
                 [&](Range part, StripsAt<const std::byte> data) { visit(part, data.first); });
}

void Engine::inspect_strips(ArrayId array, const Strips& strips, const VisitStrips& visit) {
  const StoredArray& stored = storage_.arrays()[array];
  homes_.read(stored, {strips.planes.clipped(stored.planes), strips.bytes}, visit);
}

void Engine::renew_ghosts(ArrayId array) {
  constexpr Index wanted = 2;  // An output may take a cubic through staggered values.
  const Offsets most = workload_.lean(plan_.steps_per_pass).last;
  homes_.fill_ghosts(storage_.arrays()[array],
                     {{std::min(most.lag, wanted), std::min(most.rise, wanted)}});
  device_.synchronize();
}

void Engine::fill_ghosts(const Pass& pass) {
  if (!workload_.ghosts_below() && !workload_.ghosts_above()) {
    return;
  }
  timeline_.time(Activity::ghosts, [&] {
    for (std::size_t i = 0; i < storage_.arrays().size(); ++i) {
      if (storage_.arrays()[i].role == Role::state && pass.traffic()[i].needs_ghosts) {
        homes_.fill_ghosts(storage_.arrays()[i], pass.lean());
      }
    }
  });
}

std::unique_ptr<ActivePass> Engine::begin_pass(const Pass& pass, Index planes_before) {
  side_ = (side_ + 1) % record_sides(workload_, plan_);
  Schedule whole = schedule_of(workload_, plan_, pass.lean());
  whole.stages = pass.stages();
  auto active = std::make_unique<ActivePass>(pass, whole, storage_, device_,
                                             &device_ == &host_ ? plan_.cpu_banding : Banding{},
                                             side_, planes_before);
  const std::span<const std::byte> values = pass.step_values();
  std::copy(values.begin(), values.end(), active->on_host.records);
  if (&device_ != &host_ && !values.empty()) {
    device_.copy(Stream::upload, Direction::to_device, active->on_device.records,
                 active->on_host.records, std::ssize(values));
  }
  return active;
}

Schedule Engine::cpu_part(const ActivePass& active) const {
  const Schedule& whole = active.whole;
  const double share =
      plan_.cpu_share ? *plan_.cpu_share : balancer_.share_for(active.pass.step_count());
  Index split = split_for_share(whole, share);
  if (plan_.cpu_planes < whole.domain.size()) {
    split = std::max(split, whole.domain.end - plan_.cpu_planes);
  }
  if (active.tiles_queued > 0) {
    split = std::max(split, active.tiles_queued * whole.slab);
  }
  Schedule above = whole.with(Schedule::Part::above_split, split);
  above.slab = above.piece = plan_.cpu_slab;
  return above;
}

void Engine::note(const FinishedTile& tile) {
  Span kernels = tile.kernels;
  kernels.activity = &device_ == &host_ ? Activity::cpu : Activity::kernels;
  timeline_.add(kernels);
  for (const Span& transfer : tile.transfers) {
    timeline_.add(transfer);
  }
  if (&device_ != &host_) {
    statistics_.bytes_to_device += tile.bytes_to_device;
    statistics_.bytes_to_host += tile.bytes_to_host;
  }
}

void Engine::run_device_part(ActivePass& active, const Schedule& schedule, Residency& residency,
                             const Progress& progress, const NextPass& next) {
  std::unique_ptr<Residency> next_residency;
  std::optional<PassPart> next_pass;
  const auto begin_next = [&]() -> const PassPart* {
    const Index fetched = schedule.fetching_tiles() * plan_.slab;
    const Pass* pass =
        plan_.overlaps && next && can_overlap(workload_, plan_, fetched) ? next() : nullptr;
    if (pass == nullptr) {
      return nullptr;
    }
    begun_ = begin_pass(*pass, active.planes_before + fetched);
    next_residency = residency_for(*begun_, begun_->whole);
    return &next_pass.emplace(
        PassPart{begun_->whole, *pass, begun_->queue, *next_residency, begun_->tiles_queued});
  };
  const auto download_records = [&] {
    for (const Range bytes : &device_ != &host_ ? active.queue.recorded() : std::vector<Range>{}) {
      device_.copy(Stream::download, Direction::to_host, active.on_host.records + bytes.begin,
                   active.on_device.records + bytes.begin, bytes.size());
    }
  };
  if (!driver_) {
    driver_.emplace(device_, timeline_.now());
  }
  driver_->drive(
      {schedule, active.pass, active.queue, residency, active.tiles_queued, download_records},
      [&](const FinishedTile& tile) {
        note(tile);
        progress(tile.fraction_done);
      },
      begin_next);
}

std::unique_ptr<Residency> Engine::residency_for(const ActivePass& active, const Schedule& part) {
  return make_residency(plan_, storage_, active, device_, blocks_.get(), part);
}

void Engine::run_shared(ActivePass& active, const Schedule& above, const Progress& progress,
                        const NextPass& next, PassTimes& times) {
  if (blocks_) {
    for (const StoredArray* array : storage_.arrays_in(active.pass.traffic())) {
      blocks_->bring_home(*array, above.touched());
    }
  }
  if (!cpu_leader_) {
    cpu_leader_.emplace();
  }
  const Schedule below = active.whole.with(Schedule::Part::below_split, above.split);
  const std::unique_ptr<Residency> residency = residency_for(active, below);
  CpuShare cpu(above, active, plan_, storage_, host_, device_, *residency, *cpu_leader_, timeline_);
  run_device_part(active, below, cpu, progress, next);
  cpu.finish();
  statistics_.cpu_work += above.work();
  times.cpu_share = above.work() / active.whole.work();
  times.cpu_seconds = cpu.times().end - cpu.times().begin;
  times.seconds_until_seam = cpu.times().needed - cpu.times().begin;
}

PassCost Engine::busy() const {
  return {timeline_.now(), timeline_.seconds(Activity::kernels),
          std::max(timeline_.seconds(Activity::upload), timeline_.seconds(Activity::download))};
}

const std::byte* Engine::run_pass(const Pass& pass, const Progress& progress,
                                  const NextPass& next) {
  const ProfilerRange range("pass");
  finish_loading();
  const double begin = timeline_.now();
  fill_ghosts(pass);
  PassTimes times{.steps = pass.step_count(),
                  .kind = {std::ssize(pass.stages()), begun_ != nullptr},
                  .seam = seam_cost(workload_, pass.lean())};
  const std::unique_ptr<ActivePass> active = begun_ ? std::move(begun_) : begin_pass(pass, 0);
  const Schedule& whole = active->whole;
  const PassCost before = busy();

  const Schedule above = cpu_part(*active);
  if (plan_.scratch) {
    FileResidency files(storage_, device_, pass.traffic(), whole, timeline_);
    run_device_part(*active, whole, files, progress, next);
    files.finish();
    statistics_.bytes_from_disk += files.bytes_read();
    statistics_.bytes_to_disk += files.bytes_written();
  } else if (above.work() == 0) {
    run_device_part(*active, whole, *residency_for(*active, whole), progress, next);
  } else {
    run_shared(*active, above, progress, next, times);
  }
  if (!begun_) {
    device_.synchronize();
    driver_.reset();
  }

  const PassCost after = busy();
  times.kind.began_next = begun_ != nullptr;
  times.cost = {after.seconds - before.seconds, after.kernel_seconds - before.kernel_seconds,
                after.link_seconds - before.link_seconds};
  balancer_.observe(times);
  ranks_.meet();  // A pass lasts as long as the slowest rank's.
  statistics_.passes += 1;
  statistics_.overlaps += begun_ ? 1 : 0;
  statistics_.seconds += timeline_.now() - begin;
  statistics_.work += whole.work();
  return active->on_host.records;
}

void Engine::run_aside(const Pass& pass) {
  const EngineStatistics statistics = statistics_;
  const Balancer balancer = balancer_;
  run_pass(pass, [](double) {});
  statistics_ = statistics;
  balancer_ = balancer;
}

}  // namespace spillway
