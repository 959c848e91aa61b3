#include "run/survey/batch_run.hpp"

#include <omp.h>

#include "run/survey/folded_sums.hpp"

namespace spillway {

BatchRun::BatchRun(const Problem& problem, const Job& job, LoadedModel& model,
                   const Ledger::Task& task)
    : survey_(*problem.equation->survey),
      record_{task.turns,
              {survey_.order.begin() + task.turns.begin, survey_.order.begin() + task.turns.end}},
      batch_(survey_, record_.shots, survey_.equation_for(record_.shots), problem.deck.root()),
      arrays_(*batch_.equation, job.batches),
      engine_(model.engine_for(batch_, arrays_.fields)),
      itinerary_(survey_.steps,
                 survey_.gradient ? 2 * job.batches.taped_steps : job.plan.steps_per_pass,
                 job.batches),
      on_gpu_(job.gpu != nullptr) {
  batch_.traces.allocate();
  if (task.begun) {
    restore(checkpoint::Reader(*task.begun));
  }
}

std::unique_ptr<BatchPass> BatchRun::next_pass() {
  return std::make_unique<BatchPass>(*batch_.equation, arrays_, batch_.traces, itinerary_.next(),
                                     survey_.steps);
}

void BatchRun::advance(const Engine::Progress& progress, const std::function<bool()>& may_go_on) {
  const std::unique_ptr<BatchPass> pass = begun_ ? std::move(begun_) : next_pass();
  steps_done_ = itinerary_.steps_done();
  const bool ends_record = itinerary_.has_recorded_all() && record_.corrected.empty();
  const std::byte* records = engine_.run_pass(*pass, progress, [&] {
    await_records();
    // The adjoint cannot begin without the traces.
    begun_ = !ends_record && !itinerary_.done() && may_go_on() ? next_pass() : nullptr;
    return begun_.get();
  });
  await_records();
  if (std::vector<BatchTraces::Record> found = pass->records_in(records); on_gpu_ && !ends_record) {
    taking_ = taker_.post([this, threads = omp_get_max_threads(), found = std::move(found)] {
      omp_set_num_threads(std::max(threads - 2, 1));  // The GPU must not wait for its next kernels.
      batch_.traces.take(found);
    });
  } else {
    batch_.traces.take(found);
  }
  if (ends_record) {
    record_.corrected = batch_.traces.correct();
    finish_traces();
  }
}

void BatchRun::await_records() {
  if (taking_.valid()) {
    taking_.get();
  }
}

void BatchRun::finish_traces() {
  if (std::optional<Adjoint>& adjoint = batch_.equation->adjoint) {
    source_.emplace(survey_, record_.shots, batch_.traces, record_.corrected,
                    batch_.equation->receivers);
    adjoint->source = std::bind_front(&AdjointSource::at, &*source_);
    record_.misfits = source_->misfits();
  }
}

std::vector<std::pair<SavedField, ArrayId>> BatchRun::saved_arrays() const {
  std::vector<std::pair<SavedField, ArrayId>> found;
  const std::optional<Index> room = itinerary_.latest_room();
  for (const SavedField& saved : saved_fields(*batch_.equation)) {
    const auto forward = std::ranges::find(arrays_.forward, saved.field);
    if (forward != arrays_.forward.end() && room) {
      found.emplace_back(saved, arrays_.stored[*room][forward - arrays_.forward.begin()]);
    } else if (forward == arrays_.forward.end() &&
               (!survey_.gradient || itinerary_.standing().reversed > 0)) {
      found.emplace_back(saved, arrays_.fields.array_of(saved.field));
    }
  }
  return found;
}

double BatchRun::saved_bytes() const {
  Index bytes = batch_.traces.table().shape().file_bytes();
  for (const SavedField& saved : saved_fields(*batch_.equation)) {
    bytes += saved.shape.file_bytes();
  }
  return static_cast<double>(bytes);
}

std::filesystem::path BatchRun::save(const Destination& destination, const Identity& identity) {
  await_records();
  record_.is_finished = done();
  record_.standing = itinerary_.standing();
  const Index step = done() ? turns().end * counted_steps(survey_)
                            : turns().begin * counted_steps(survey_) + steps_done();
  std::filesystem::path path = destination.folder / output_names::checkpoint(step);
  const Equation& equation = *batch_.equation;
  checkpoint::Writer file(path, {step, equation.clock.time(record_.standing.unrecorded - 1)},
                          destination.provenance, equation.stored.layout.swapped());
  identity.save(file);
  record_.save(file);
  const RealTable& traces = batch_.traces.table();
  const checkpoint::Place traces_place = file.reserve(batch_traces_name, traces.shape());
  const auto arrays = done() ? decltype(saved_arrays()){} : saved_arrays();
  std::vector<checkpoint::Place> places(arrays.size());
  std::ranges::transform(arrays, places.begin(), [&](const auto& one) {
    return file.reserve(one.first.name, one.first.shape);
  });
  if (!itinerary_.has_recorded_all()) {
    batch_.traces.save(file, record_.standing.unrecorded);
  }
  file.finish_layout();

  checkpoint::PlaneWriter contents(path);
  contents.write(traces_place, {0, traces.shape().planes}, traces.data());
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const Range all = arrays[i].first.planes;
    engine_.inspect(arrays[i].second, all, [&](Range planes, const std::byte* data) {
      contents.write(places[i], planes.within(all), data);
    });
  }
  contents.finish();
  file.commit();
  return path;
}

void BatchRun::restore(const checkpoint::Reader& file) {
  record_ = BatchRecord::read(file);
  itinerary_.resume(record_.standing);
  steps_done_ = itinerary_.steps_done();
  const RealTable& traces = batch_.traces.table();
  file.read(batch_traces_name, traces.shape(), {0, traces.shape().planes}, traces.data());
  for (const auto& one : saved_arrays()) {
    engine_.load(one.second, [&file, &saved = one.first](Range planes, std::byte* data) {
      file.read(saved.name, saved.shape, planes.within(saved.planes), data);
    });
  }
  if (itinerary_.has_recorded_all()) {
    finish_traces();
  } else {
    batch_.traces.restore(file);
  }
}

void BatchRun::write_sums(const Destination& destination, PartialSums& sums) {
  const Equation& equation = *batch_.equation;
  const Adjoint& adjoint = equation.adjoint.value();
  const Index shots = turns().size();
  const Index run = sums.shape().rows * sums.shape().columns;
  sums.write(destination, turns(), [&](std::size_t sum, Range planes) -> KnownSums {
    return [&, sum, planes,
            all = read_folded(engine_, arrays_.fields.array_of(adjoint.sums[sum]), equation.stored,
                              planes, sum == Adjoint::gradient)](
               Range node) -> std::optional<std::vector<double>> {
      if (node.size() > 1) {
        return std::nullopt;
      }
      const Index row = node.begin - turns().begin;
      // The image is of what the model does not explain, which is minus the residual.
      const double sign = sum == Adjoint::correlation && survey_.gradient->is_of_misfit ? -1 : 1;
      const double factor =
          sign * adjoint.factors[sum] * (sum == Adjoint::illumination ? 1 : source_->scales()[row]);
      std::vector<double> own(planes.size() * run);
      with_real(equation.grid().precision, [&]<class Real>(Real) {
        for (Index plane = 0; plane < planes.size(); ++plane) {
          std::ranges::transform(
              std::span(all).subspan((plane * shots + row) * run, run), own.begin() + plane * run,
              [factor](double value) { return static_cast<Real>(factor * value); });
        }
      });
      return own;
    };
  });
}

}  // namespace spillway
