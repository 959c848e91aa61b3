#include "run/survey/survey_output.hpp"

#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "run/gathers.hpp"
#include "run/survey/gradient_file.hpp"
#include "run/survey/ledger.hpp"

namespace spillway {
namespace {

/// Where each shot's traces begin, and then where all end.
std::vector<Index> first_traces(const Survey& survey) {
  std::vector<Index> firsts{0};
  for (const Survey::Shot& shot : survey.shots) {
    firsts.push_back(firsts.back() + shot.receivers);
  }
  return firsts;
}

GatherGeometry geometry_of(const Problem& problem) {
  const Survey& survey = *problem.equation->survey;
  const Receivers& receivers = problem.equation->receivers;
  GatherGeometry geometry{.samples = receivers.samples(problem.clock()),
                          .interval = receivers.interval(problem.clock())};
  for (Index shot = 0; shot < survey.count(); ++shot) {
    geometry.sources.push_back(survey.shots[shot].position);
    std::ranges::copy(survey.receivers_of(shot), std::back_inserter(geometry.receivers));
    geometry.shots.resize(survey.is_stated ? geometry.receivers.size() : 0, shot);
  }
  return geometry;
}

ReceiverFile create_receivers(const Problem& problem, const Destination& destination,
                              const GatherGeometry& geometry) {
  const Receivers& receivers = problem.equation->receivers;
  std::vector<double> times(geometry.samples);
  for (Index sample = 0; sample < geometry.samples; ++sample) {
    times[sample] = problem.clock().time(sample * receivers.every);
  }
  return {destination.folder / output_names::receivers,
          problem.probes->datasets(),
          geometry.receivers,
          times,
          receivers.precision,
          destination.provenance};
}

/// Returns the peak of each field.
std::vector<double> write_receivers(const Problem& problem, const Destination& destination,
                                    const Ledger& ledger, const GatherGeometry& geometry) {
  const Survey& survey = *problem.equation->survey;
  const Receivers& receivers = problem.equation->receivers;
  const std::vector<Index> firsts = first_traces(survey);
  ReceiverFile file = create_receivers(problem, destination, geometry);
  file.count_seconds();
  if (survey.is_stated) {
    file.name_shots(geometry.shots, geometry.sources);
  }
  describe_shot(file, receivers);
  if (!receivers.names.empty()) {
    std::vector<std::string> names;
    for (Index shot = 0; shot < survey.count(); ++shot) {
      names.insert(names.end(), receivers.names.begin(), receivers.names.end());
    }
    file.name_receivers(names);
  }
  if (std::ranges::any_of(ledger.finished(), [](const Ledger::Entry& entry) {
        return std::ranges::count(entry.corrected, true) > 0;
      })) {
    file.set(dispersion_attribute, Index{1});
  }
  std::vector<double> peaks(problem.probes->datasets().size());
  for (const Ledger::Entry& entry : ledger.finished()) {
    const checkpoint::Reader batch(entry.file);
    const checkpoint::Shape& shape = batch.shape_of(batch_traces_name);
    Index next = 0;
    for (Index field = 0; field < std::ssize(peaks); ++field) {
      for (const Index shot : entry.shots) {
        const Index count = survey.shots[shot].receivers;
        with_real(receivers.precision, [&]<class Real>(Real) {
          std::vector<Real> values(count * geometry.samples);
          batch.read(batch_traces_name, shape, {next, next + count},
                     std::as_writable_bytes(std::span(values)).data());
          const Index first = field * firsts.back() + firsts[shot];
          file.replace_traces({first, first + count}, std::span<const Real>(values));
          for (const Real value : std::span(values).first(peaks.size() > 1 ? values.size() : 0)) {
            peaks[field] = std::max<double>(peaks[field], std::abs(value));
          }
        });
        next += count;
      }
    }
  }
  file.commit();
  return peaks;
}

/// All the traces if each shot has one, as in a B-scan, or else those of the middle shot.
std::string draw_survey(const Problem& problem, const Destination& destination,
                        const std::vector<double>& peaks) {
  const Survey& survey = *problem.equation->survey;
  const std::vector<Index> firsts = first_traces(survey);
  const bool shows_all = firsts.back() == survey.count() || !survey.is_stated;
  const Index middle = survey.count() / 2;
  return draw_loudest(destination.folder, *problem.probes, peaks,
                      shows_all ? all_rows : Range{firsts[middle], firsts[middle + 1]},
                      problem.equation->receivers.interval(problem.clock()),
                      shows_all ? "" : fmt::format("shot {}, ", middle));
}

std::vector<double> misfits_of(const Survey& survey, const Ledger& ledger) {
  std::vector<double> misfits(survey.gradient && survey.gradient->is_of_misfit ? survey.count()
                                                                               : 0);
  for (const Ledger::Entry& entry : ledger.finished()) {
    for (std::size_t row = 0; row < entry.shots.size() && !misfits.empty(); ++row) {
      misfits[entry.shots[row]] = entry.misfits.at(row);
    }
  }
  return misfits;
}

std::string history_of(const Survey& survey, const std::vector<double>& misfits) {
  std::string text = misfits.empty() ? "shot,x,y,z,traces\n" : "shot,x,y,z,traces,misfit\n";
  for (Index shot = 0; shot < survey.count(); ++shot) {
    text += fmt::format("{},{},{}{}\n", shot, fmt::join(survey.shots[shot].position, ","),
                        survey.shots[shot].receivers,
                        misfits.empty() ? "" : fmt::format(",{}", misfits[shot]));
  }
  return text;
}

}  // namespace

void check_survey_output(const Problem& problem) {
  const DeckValue deck = problem.deck.root();
  const Survey& survey = *problem.equation->survey;
  const DeckValue output = deck["output"];
  const auto unless_false = [](const DeckValue& key) {
    return key && key.boolean() ? key : key["absent"];
  };
  for (const DeckValue& key :
       {output["every"], output["interval"], output["start"], deck["statistic"],
        unless_false(output["final"]), unless_false(deck["wave"]["peak_pressure"])}) {
    if (key) {
      key.refuse(fmt::format(
          "a run with [{}] writes no wave fields; remove this key, or run a shot by itself",
          survey.is_stated ? "survey" : "gradient"));
    }
  }
  if (problem.equation->receivers.segy) {
    deck["receivers"]["segy"].blame([&] { check_segy_can_hold(geometry_of(problem)); });
  }
}

bool survey_writes(const Problem& problem, const std::string& name) {
  const bool is_gradients = output_names::shots_in(name) || name == output_names::gradient ||
                            name == output_names::description_of(output_names::gradient);
  return output_names::step_in(name, output_names::checkpoint) || problem.probes->writes(name) ||
         (is_gradients && problem.equation->survey->gradient);
}

double survey_disk_bytes(const Problem& problem) {
  const Survey& survey = *problem.equation->survey;
  const Range turns = problem.turns();
  double traces = 0;
  for (Index turn = turns.begin; turn < turns.end; ++turn) {
    traces += static_cast<double>(survey.in_turn(turn).receivers);
  }
  const double of_first_shot = problem.probes->disk_bytes() - Probes::picture_bytes;
  const auto field =
      static_cast<double>(problem.grid().cells() * value_bytes(problem.grid().precision));
  const double sums = survey.gradient ? (survey.gradient->has_image ? 3 : 1) : 0;
  // Each rank keeps at most one sum for each level of the tree, and writes one more.
  const double levels =
      std::ceil(std::log2(ceil_div(std::max<Index>(turns.size(), 1), problem.shot_sharers))) + 1;
  return 2 * of_first_shot * traces / static_cast<double>(survey.shots.front().receivers) +
         2 * Probes::picture_bytes +
         field * (sums * levels * problem.shot_sharers + std::min(sums, 2.0));
}

std::optional<double> join_survey(const Problem& problem, const Destination& destination,
                                  Ledger& ledger) {
  const Survey& survey = *problem.equation->survey;
  const GatherGeometry geometry = geometry_of(problem);
  const std::vector<double> peaks = write_receivers(problem, destination, ledger, geometry);
  if (problem.equation->receivers.segy) {
    write_gathers(destination.folder, *problem.probes, geometry);
  }
  const std::string gather = draw_survey(problem, destination, peaks);
  write_whole_file(destination.folder / output_names::gather_picture, gather);
  write_whole_file(destination.folder / output_names::preview,
                   survey.gradient ? write_gradient(problem, destination, ledger.sums()) : gather);
  const std::vector<double> misfits = misfits_of(survey, ledger);
  write_whole_file(destination.folder / output_names::history, history_of(survey, misfits));
  return misfits.empty() ? std::nullopt
                         : std::optional(std::accumulate(misfits.begin(), misfits.end(), 0.0));
}

}  // namespace spillway
