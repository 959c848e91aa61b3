#include "run/survey/loaded_model.hpp"

#include "run/loaded_grid.hpp"

namespace spillway {

Engine& LoadedModel::engine_for(Batch& batch, const FieldArrays& arrays) {
  Workload workload = batch.workload(job_.batches);
  if (engine_ && workload.arrays == workload_.arrays && workload.planes == workload_.planes) {
    workload_ = std::move(workload);
    engine_->renew_tables();
    return *engine_;
  }
  earlier_ = statistics();
  engine_.reset();
  workload_ = std::move(workload);
  Plan plan = job_.plan;
  plan.cpu_banding.rows = workload_.rows;  // The plan is that of the largest batch.
  engine_.emplace(workload_, plan, Processors{alone_, *job_.host, job_.gpu.get()}, timeline_);
  Equation& equation = *batch.equation;
  for (FieldId field = 0; field < std::ssize(equation.fields()); ++field) {
    if (equation.fields()[field].lifetime == Lifetime::constant) {
      load_field(equation, field, *engine_, arrays.array_of(field));
    }
  }
  engine_->finish_loading();
  return *engine_;
}

EngineStatistics LoadedModel::statistics() const {
  const EngineStatistics now = engine_ ? engine_->statistics() : EngineStatistics{};
  return {earlier_.passes + now.passes,
          earlier_.overlaps + now.overlaps,
          earlier_.seconds + now.seconds,
          earlier_.bytes_to_device + now.bytes_to_device,
          earlier_.bytes_to_host + now.bytes_to_host,
          earlier_.bytes_from_disk + now.bytes_from_disk,
          earlier_.bytes_to_disk + now.bytes_to_disk,
          earlier_.work + now.work,
          earlier_.cpu_work + now.cpu_work};
}

}  // namespace spillway
