#include "solvers/propagation/shots.hpp"

#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace spillway::propagation {
namespace {

/// Makes the equations of a survey.
class Shots {
 public:
  Shots(DeckValue deck, std::shared_ptr<const Geometry> geometry, MakeShot make)
      : deck_(std::move(deck)), geometry_(std::move(geometry)), make_(std::move(make)) {}

  const Geometry& geometry() const { return *geometry_; }

  /// Tries every shot, which finds what must be refused, and sorts them into families.
  std::unique_ptr<Equation> examine(Survey& survey) {
    std::unique_ptr<Equation> first = equation_of(0, [](Scene&, Receivers&) {});
    if (survey.gradient) {  // All the shots' gradients are summed in one order of storage.
      swapped_ = first->stored.layout.swapped();
    }
    longest_step_ = first->clock.dt;
    while (!try_all(survey)) {
    }
    survey.order.resize(survey.shots.size());
    std::iota(survey.order.begin(), survey.order.end(), 0);
    std::ranges::stable_sort(survey.order, {},
                             [&](Index shot) { return survey.shots[shot].family; });
    return equation_of(0, [](Scene&, Receivers&) {});
  }

  std::unique_ptr<Equation> batch(std::span<const Index> shots, bool is_largest = false) const {
    return equation_of(shots.front(), [&](Scene& scene, Receivers& receivers) {
      scene.domain.batch = std::ssize(shots);
      for (int face = 0; face < face_count && is_largest; ++face) {
        scene.domain.faces[face].thickness = thickest_[face];
      }
      for (Index row = 1; row < std::ssize(shots); ++row) {
        for (SourcePoint& point : geometry_->sources_of(shots[row]).points) {
          point.row = row;
          scene.sources.points.push_back(point);
        }
        receivers.rows.resize(receivers.positions.size());
        std::ranges::copy(geometry_->receivers_of(shots[row]),
                          std::back_inserter(receivers.positions));
        receivers.rows.resize(receivers.positions.size(), row);
      }
    });
  }

  std::unique_ptr<Equation> largest(Index together) const {
    return batch(std::vector(together, heaviest_), true);
  }

 private:
  std::unique_ptr<Equation> equation_of(Index shot, const decltype(ShotEdits::amend)& amend) const {
    const DeckTrial trial(deck_, geometry_->prefix_of(shot));
    const auto place = [&](Scene& scene) {
      geometry_->place(shot, scene);
      scene.longest_step = longest_step_;
      scene.domain.grid.swapped = swapped_;
    };
    return make_({place, amend});
  }

  /// About the bytes of the tables of its sources and receivers.
  static Index weight_of(const Equation& equation) {
    constexpr Index bytes_of_a_sum = 512;  // With its records in a pass.
    Index bytes = equation.tables.size();
    for (const Triple<double>& position : equation.receivers.positions) {
      const PointWeights along = equation.weights_at(equation.shown_fields(true).front(), position);
      bytes += bytes_of_a_sum * std::ssize(along[equation.stored.layout.user_axis[2]]);
    }
    return bytes;
  }

  /// Returns false if a shot needs a shorter step than those before it had.
  bool try_all(Survey& survey) {
    std::map<std::vector<double>, Index> families;
    Index most_weight = 0;
    survey.shots.clear();
    survey.steps = 0;
    const ScanSubject subject("the shots");
    Scan scan(geometry_->count());
    for (Index shot = 0; shot < geometry_->count(); ++shot, scan.advance(1)) {
      std::vector<double> layers;
      bool has_surfaces = false;
      const std::unique_ptr<Equation> equation = equation_of(shot, [&](Scene& scene, Receivers&) {
        layers = {scene.layer_speed(), scene.layers.frequency, scene.layers.near_alpha};
        for (int number = 0; const Face& face : scene.domain.faces) {
          layers.insert(layers.end(), {static_cast<double>(face.thickness), face.attenuation});
          thickest_[number] = std::max(thickest_[number], face.thickness);
          ++number;
        }
        has_surfaces = std::ranges::any_of(scene.sources.points, &SourcePoint::is_spread);
      });
      const Clock& clock = equation->clock;
      if (clock.dt < longest_step_) {
        longest_step_ = clock.dt;
        return false;
      }
      const Receivers& receivers = equation->receivers;
      const Index family = families.try_emplace(layers, std::ssize(families)).first->second;
      survey.shots.push_back({geometry_->position_of(shot), std::ssize(receivers.positions), family,
                              receivers.correction});
      survey.steps = std::max(survey.steps, clock.steps + receivers.steps_beyond(clock));
      survey.most_together =
          equation->stored.can_hold_batch() && !has_surfaces ? geometry_->count() : 1;
      if (const Index weight = weight_of(*equation); weight > most_weight) {
        most_weight = weight;
        heaviest_ = shot;
      }
      survey.choices = fmt::format("{} steps of {} s, sampled every {}, in {}", clock.steps,
                                   clock.dt, receivers.every, name_of(receivers.precision));
    }
    for (const auto& [layers, family] : families) {
      survey.choices += fmt::format("; layers {}: {}", family, fmt::join(layers, " "));
    }
    return true;
  }

  DeckValue deck_;
  std::shared_ptr<const Geometry> geometry_;
  MakeShot make_;
  double longest_step_ = HUGE_VAL;
  std::optional<bool> swapped_;
  std::array<Index, face_count> thickest_{};
  Index heaviest_ = 0;
};

}  // namespace

std::unique_ptr<Equation> read_shots(const DeckValue& deck,
                                     std::shared_ptr<const Geometry> geometry, MakeShot make,
                                     const std::shared_ptr<GivenTraces>& given) {
  if (!geometry->is_survey() && !given) {
    return make({nullptr, [](Scene&, Receivers&) {}});
  }
  check_time_keys(deck["time"]);  // A fault there is no one shot's.
  const auto survey = std::make_shared<Survey>(Survey{.is_stated = geometry->is_survey()});
  const auto shots = std::make_shared<Shots>(deck, std::move(geometry), std::move(make));
  if (given) {
    const DeckValue image = deck["gradient"]["image"];
    survey->gradient = {given->are_observed(), image && image.boolean()};
  }
  std::unique_ptr<Equation> whole = shots->examine(*survey);
  if (given) {
    const Receivers& receivers = whole->receivers;
    given->fit_to(receivers.samples(whole->clock), receivers.interval(whole->clock),
                  shots->geometry().sources_of(0).widest_band().highest);
    survey->gradient->given = std::bind_front(&GivenTraces::read, given);
    survey->steps =
        round_up(std::max<Index>(survey->steps, 1), 2);  // The adjoint takes two at a time.
  }
  survey->receivers_of = [shots](Index shot) { return shots->geometry().receivers_of(shot); };
  survey->equation_for = [shots](std::span<const Index> some) { return shots->batch(some); };
  survey->largest = std::bind_front(&Shots::largest, shots);
  if (survey->is_stated) {
    whole->receivers.source.reset();
    whole->model.sources.resize(survey->shots.size());
    std::ranges::transform(survey->shots, whole->model.sources.begin(), &Survey::Shot::position);
  }
  whole->survey = survey;
  return whole;
}

}  // namespace spillway::propagation
