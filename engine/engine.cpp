#include "engine/engine.hpp"

#include "core/parallel.hpp"
#include "engine/cpu_share.hpp"
#include "engine/driver.hpp"
#include "engine/file_residency.hpp"
#include "engine/planner.hpp"
#include "engine/profiler_range.hpp"

namespace spillway {
namespace {

double guess_cpu_step_seconds(const Workload& workload, const Plan& plan) {
  constexpr double caution = 4;  // A late CPU stalls the GPU.
  const Index bytes = workload.owned().size() * workload.stages_per_step * workload.plane_bytes();
  return caution * static_cast<double>(bytes) / guessed_rates({plan.cpu_threads}).device;
}

}  // namespace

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
      homes_(workload, plan_, storage_, device_, host_, ranks_),
      balancer_(guess_cpu_step_seconds(workload, plan)) {}

void Engine::load(ArrayId array, const FillPlanes& fill) {
  const StoredArray& stored = storage_.arrays()[array];
  homes_.write(stored, fill);
  if (stored.role == Role::read_only) {
    homes_.fill_ghosts(stored, plan_.steps_per_pass);
    if (plan_.memory == MemoryMode::managed) {
      device_.advise_read_mostly(stored.home.ring.base, stored.planes.size() * stored.plane_bytes);
    }
  }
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
  homes_.read(storage_.arrays()[array], planes, visit);
}

void Engine::fill_ghosts(Index steps) {
  if (!workload_.ghosts_below() && !workload_.ghosts_above()) {
    return;
  }
  timeline_.time(Activity::ghosts, [&] {
    for (const StoredArray& array : storage_.arrays()) {
      if (array.role == Role::state) {
        homes_.fill_ghosts(array, steps);
      }
    }
  });
}

void Engine::send_signals(std::span<const std::byte> signals) {
  std::byte* on_host = storage_.host_workspace().records;
  std::copy(signals.begin(), signals.end(), on_host);
  if (&device_ != &host_ && !signals.empty()) {
    device_.copy(Stream::compute, Direction::to_device, storage_.device_workspace().records,
                 on_host, std::ssize(signals));
  }
}

Schedule Engine::cpu_part(const Schedule& whole, Index steps) const {
  const double share = plan_.cpu_share ? *plan_.cpu_share : balancer_.share_for(steps);
  Index split = split_for_share(whole, share);
  if (plan_.cpu_planes < whole.domain.size()) {
    split = std::max(split, whole.domain.end - plan_.cpu_planes);
  }
  Schedule above = whole.with(Schedule::Part::above_split, split);
  above.slab = plan_.cpu_slab;
  return above;
}

void Engine::run_device_part(const Schedule& schedule, const Program& program, Residency& residency,
                             const std::function<void(double)>& progress) {
  const double origin = timeline_.now();
  const auto note = [&](Activity activity, const Span& span) {
    timeline_.add({activity, origin + span.begin, origin + span.end, span.planes});
  };
  Stage stage(device_, storage_.device_workspace());
  drive(schedule, program, device_, stage, residency, [&](const FinishedTile& tile) {
    note(&device_ == &host_ ? Activity::cpu : Activity::kernels, tile.kernels);
    if (tile.bytes_to_device > 0) {
      note(Activity::upload, tile.upload);
    }
    if (tile.bytes_to_host > 0) {
      note(Activity::download, tile.download);
    }
    if (&device_ != &host_) {
      statistics_.bytes_to_device += tile.bytes_to_device;
      statistics_.bytes_to_host += tile.bytes_to_host;
    }
    progress(tile.fraction_done);
  });
  if (&device_ != &host_) {
    for (const Range bytes : stage.recorded()) {
      device_.copy(Stream::compute, Direction::to_host,
                   storage_.host_workspace().records + bytes.begin,
                   storage_.device_workspace().records + bytes.begin, bytes.size());
    }
  }
}

void Engine::run_from_files(const Schedule& whole, const Program& program,
                            const std::function<void(double)>& progress) {
  FileResidency files(storage_, device_, whole, timeline_);
  run_device_part(whole, program, files, progress);
  files.finish();
  statistics_.bytes_from_disk += files.bytes_read();
  statistics_.bytes_to_disk += files.bytes_written();
}

const std::byte* Engine::run_pass(const Program& program, Index steps,
                                  const std::function<void(double)>& progress) {
  const ProfilerRange range("pass");
  const double begin = timeline_.now();
  const Schedule whole = schedule_of(workload_, plan_, steps);
  fill_ghosts(steps);
  send_signals(program.signals());
  const double ready = timeline_.now();

  PassTimes times{.steps = steps};
  const Schedule above = cpu_part(whole, steps);
  if (plan_.scratch) {
    run_from_files(whole, program, progress);
  } else if (const Index cpu_work = above.work(); cpu_work == 0) {
    run_device_part(whole, program, *make_residency(plan_, storage_, device_, whole), progress);
  } else {
    const Schedule below = whole.with(Schedule::Part::below_split, above.split);
    const std::unique_ptr<Residency> residency = make_residency(plan_, storage_, device_, below);
    CpuShare cpu(above, program, plan_, storage_, host_, device_, *residency, timeline_);
    run_device_part(below, program, cpu, progress);
    cpu.finish();
    statistics_.cpu_work += cpu_work;
    times.cpu_share = static_cast<double>(cpu_work) / static_cast<double>(whole.work());
    times.cpu_seconds = cpu.times().end - cpu.times().begin;
    times.seconds_until_seam = cpu.times().needed - cpu.times().begin;
  }
  device_.synchronize();

  times.seconds = timeline_.now() - ready;
  balancer_.observe(times);
  statistics_.passes += 1;
  ranks_.meet();  // A pass lasts as long as the slowest rank's.
  statistics_.seconds += timeline_.now() - begin;
  statistics_.work += whole.work();
  return storage_.host_workspace().records;
}

void Engine::run_aside(const Program& program) {
  const EngineStatistics statistics = statistics_;
  const Balancer balancer = balancer_;
  run_pass(program, 1, [](double) {});
  statistics_ = statistics;
  balancer_ = balancer;
}

}  // namespace spillway
