#include "run/survey/batch_traces.hpp"

#include "core/parallel.hpp"
#include "run/trace_finishing.hpp"

namespace spillway {
namespace {

constexpr const char* saved_beyond = "samples_beyond";

/// The steps that are summed before they are stored: enough to fill cache lines, and few enough to
/// stay small beside the table.
constexpr Index steps_at_once = 64;

}  // namespace

BatchTraces::BatchTraces(Equation& equation, const Survey& survey, std::vector<Index> shots,
                         const DeckValue& section)
    : TraceSampler(equation, equation.stored.layout.planes(), section),
      survey_(survey),
      shots_(std::move(shots)),
      samples_(receivers_.samples(clock_)) {
  for (const Index shot : shots_) {
    const Survey::Shot& own = survey.shots[shot];
    starts_.push_back(starts_.back() + own.receivers);
    samples_beyond_ = own.correction ? own.correction->samples_beyond : samples_beyond_;
  }
}

Index BatchTraces::host_bytes() const {
  // A gradient has as many for its adjoint source, and reads one shot's observed traces beside
  // them.
  const Index tables = survey_.gradient ? 2 : 1;
  const Index of_one_shot = survey_.gradient ? 3 * samples_ / std::ssize(shots_) : 0;
  return std::ssize(receivers_.positions) * std::ssize(specs_) *
         (tables * (samples_ + samples_beyond_) * value_bytes(receivers_.precision) +
          (of_one_shot + samples_beyond_ + steps_at_once) * Index{sizeof(double)});
}

void BatchTraces::allocate() {
  table_.emplace(trace_count(), samples_, receivers_.precision);
  beyond_.assign(samples_beyond_ * trace_count(), 0);
}

void BatchTraces::take(std::span<const Record> records) {
  std::vector<std::vector<double>> values(steps_at_once);
  std::vector<std::exception_ptr> failures(steps_at_once);
  for (Index first = 0; first < std::ssize(records); first += steps_at_once) {
    const auto some = records.subspan(first, std::min(steps_at_once, std::ssize(records) - first));
    parallel_for(std::ssize(some), std::ssize(some) * trace_count(), [&](Index i) {
      try {
        values[i].clear();
        for (std::size_t field = 0; field < some[i].fields.size(); ++field) {
          read(field, some[i].fields[field], {some[i].step, clock_.time(some[i].step)}, values[i]);
        }
      } catch (const std::exception&) {
        failures[i] = std::current_exception();
      }
    });
    std::size_t samples = 0;
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (failures[i]) {
        std::rethrow_exception(failures[i]);
      }
      bring_back(some[i].step, values[i]);
      if (is_sample(some[i].step)) {
        values[samples++].swap(values[i]);
      }
    }
    store(ceil_div(some.front().step, receivers_.every), std::span(values).first(samples));
  }
}

void BatchTraces::store(Index first_sample, std::span<const std::vector<double>> samples) {
  constexpr Index traces_at_once = 64;
  const Index traces = trace_count();
  const Index within = std::clamp<Index>(samples_ - first_sample, 0, std::ssize(samples));
  parallel_for(ceil_div(traces, traces_at_once), traces * within, [&](Index block) {
    for (Index trace = block * traces_at_once;
         trace < std::min((block + 1) * traces_at_once, traces); ++trace) {
      table_->with_row(trace, [&]<class Real>(Real* row) {
        for (Index i = 0; i < within; ++i) {
          row[first_sample + i] = static_cast<Real>(samples[i][trace]);
        }
      });
    }
  });
  for (Index i = within; i < std::ssize(samples); ++i) {
    std::ranges::copy(samples[i], beyond_.begin() + (first_sample + i - samples_) * traces);
  }
}

std::vector<bool> BatchTraces::correct() {
  std::vector<bool> corrected;
  for (Index row = 0; row < std::ssize(shots_); ++row) {
    const std::optional<Correction>& correction = survey_.shots[shots_[row]].correction;
    corrected.push_back(correction && correct_shot(row, *correction));
  }
  return corrected;
}

bool BatchTraces::correct_shot(Index row, const Correction& correction) {
  const Range own = receivers_of(row);
  const Index traces = own.size() * std::ssize(specs_);
  const auto in_batch = [&](Index trace) {
    return trace / own.size() * starts_.back() + own.begin + trace % own.size();
  };
  std::vector<double> beyond(samples_beyond_ * traces);
  for (Index i = 0; i < std::ssize(beyond); ++i) {
    beyond[i] = beyond_[i / traces * trace_count() + in_batch(i % traces)];
  }
  const auto read_some = [&](Range some) {
    std::vector<double> values(some.size() * samples_);
    for (Index i = 0; i < some.size(); ++i) {
      table_->get(in_batch(some.begin + i), std::span(values).subspan(i * samples_, samples_));
    }
    return values;
  };
  const auto replace = [&](Range some, std::span<const double> values) {
    for (Index i = 0; i < some.size(); ++i) {
      table_->set(in_batch(some.begin + i), values.subspan(i * samples_, samples_));
    }
  };
  const TraceTable table{traces, samples_, read_some, replace};
  if (survey_.gradient && survey_.gradient->is_of_misfit) {
    return correct_like_observed(table, correction, beyond, survey_.gradient->given(shots_[row]));
  }
  return correct_traces(table, correction, beyond);
}

void BatchTraces::save(checkpoint::Writer& file, Index step) const {
  TraceSampler::save(file, step);
  file.add_values(saved_beyond, beyond_);
}

void BatchTraces::restore(const checkpoint::Reader& file) {
  TraceSampler::restore(file);
  beyond_ = file.values(saved_beyond, std::ssize(beyond_));
}

}  // namespace spillway
