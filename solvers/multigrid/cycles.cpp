#include "solvers/multigrid/cycles.hpp"

#include <nlohmann/json.hpp>

#include "io/checkpoint/reader.hpp"

namespace spillway::multigrid {
namespace {

// These names, and those of the progress, are part of the checkpoint's format.
constexpr const char* saved_state = "multigrid";
constexpr const char* saved_residual = "coarse_residual";
constexpr const char* saved_change = "coarse_change";

FieldSpec hidden_state(const char* name) {
  return {.name = name, .shown = Shown::never, .may_be_unsaved = true};
}

}  // namespace

Cycles::Cycles(Equation& equation, FieldId trial, const Kinds& kinds)
    : equation_(equation),
      patches_(equation, count_of(kinds)),
      trial_(trial),
      best_(equation.add_field(hidden_state("best"))),
      move_(equation.add_field(hidden_state("move"))),
      scratch_(equation.add_field(
          {.name = "residual", .lifetime = Lifetime::temporary, .borrows_from = trial})),
      values_(patches_.add_values("patch_values")),
      products_(patches_.add_products()) {}

Index Cycles::likely_host_bytes(double aggregates, const Kinds& kinds) {
  return 3 * Aggregates::likely_bytes(aggregates, kinds);
}

void Cycles::add_to(Phase& phase, const Residual& residual) {
  phase.cycle = {.before = [this](FieldStore& store) { send_correction(store); },
                 .opening = {correct()},
                 .closing = {residual(best_, scratch_), sum_squares(false),
                             residual(trial_, scratch_), sum_squares(true)},
                 .after = [this](FieldStore& store) { take_trial(store); }};
}

Stage Cycles::correct() const {
  const auto launch = [this](StageCall& call) {
    const Layout& layout = equation_.stored.layout;
    with_real(equation_.grid().precision, [&]<class Real>(Real) {
      call.launch(Correct<Real>{{static_cast<int>(layout.pitch), layout.ny, call.planes()},
                                patches_.in(call),
                                call.read<double>(values_),
                                call.write<Real>(trial_),
                                call.write<Real>(best_),
                                call.write<Real>(move_),
                                state_.cycles < 2,
                                static_cast<Real>(state_.gain),
                                static_cast<Real>(state_.momentum)});
    });
  };
  Stage stage{{{trial_}, {best_}, {move_}, {values_}}, {trial_, best_, move_}, launch};
  patches_.declare(stage);
  return stage;
}

Stage Cycles::sum_squares(bool of_trial) const {
  const auto launch = [this, of_trial](StageCall& call) {
    with_real(equation_.grid().precision, [&]<class Real>(Real) {
      call.launch(SumSquares<Real>{call.planes(), patches_.in(call), call.read<Real>(scratch_),
                                   of_trial ? call.write<double>(values_) : PlaneRing<double>{},
                                   call.read<Real>(trial_), call.read<Real>(best_),
                                   call.read<Real>(move_), call.write<double>(products_),
                                   of_trial ? product_count / 2 : 0});
    });
    if (of_trial) {
      call.launch(SumProducts{call.planes(), patches_.in(call), call.read<double>(products_),
                              call.write<double>(values_)});
    }
  };
  Stage stage{{{scratch_}, {trial_}, {best_}, {move_}}, {products_}, launch};
  if (of_trial) {
    stage.reads.push_back({products_});
    stage.writes.push_back(values_);
  }
  patches_.declare(stage);
  return stage;
}

Vector Cycles::sums_of(FieldStore& store, const std::function<Stage(FieldId)>& make) const {
  const auto launch = [this](StageCall& call) {
    with_real(equation_.grid().precision, [&]<class Real>(Real) {
      call.launch(SumSquares<Real>{call.planes(), patches_.in(call), call.read<Real>(scratch_),
                                   call.write<double>(values_)});
    });
  };
  Stage sum{{{scratch_}}, {values_}, launch};
  patches_.declare(sum);
  store.run({make(scratch_), sum});
  return patches_.gather(store, values_).by_aggregate;
}

void Cycles::prepare(FieldStore& store, const Aggregates& aggregates,
                     const std::function<bool(Index)>& wanted, unsigned held_faces,
                     Index steps_done) {
  solver_.reset();
  patches_.assign(store, aggregates, wanted, held_faces);
  if (store.ranks().lead_says(steps_done == 0 || state_.aggregates != aggregates.size())) {
    state_ = {steps_done, aggregates.size()};
    residual_.clear();
    change_.clear();
  }
}

void Cycles::send_correction(FieldStore& store) {
  constexpr double tolerance = 2e-3;  // The network is no closer than this to the voxels.
  const Vector& correction = residual_.empty() ? residual_ : solver_->solve(residual_, tolerance);
  state_.correction = 0;
  for (const double value : correction) {
    state_.correction = std::max(state_.correction, std::abs(value));
  }
  patches_.scatter(store, values_, correction);
}

void Cycles::take_trial(FieldStore& store) {
  Patches::Sums sums = patches_.gather(store, values_);
  if (state_.cycles++ == 0) {
    residual_ = std::move(sums.by_aggregate);
    change_.assign(residual_.size(), 0);
    return;
  }
  choose_move(sums.products);
  for_each_batch(std::ssize(residual_), [&](Range nodes) {
    for (Index node = nodes.begin; node < nodes.end; ++node) {
      change_[node] = state_.gain * (sums.by_aggregate[node] - residual_[node]) +
                      state_.momentum * change_[node];
      residual_[node] += change_[node];
    }
  });
}

void Cycles::choose_move(const std::array<double, product_count>& products) {
  const auto [trial_slope, move_slope, trial_after, move_after] = products;
  const double own = trial_slope - trial_after;
  const double last = state_.curvature;
  const double shared = last > 0 ? (move_slope - move_after) / last : 0;
  const double apart = own - shared * shared * last;
  double gain = (trial_slope - shared * move_slope) / apart;
  double momentum = last > 0 ? move_slope / last - gain * shared : 0;
  // Once only rounding is left, these sums mean nothing.
  if (!(apart > 1e-4 * own && own > 0 && gain > 0.01 && gain < 100)) {
    gain = own > 0 ? std::clamp(trial_slope / own, 0.1, 1.0) : 1;
    momentum = 0;
  }
  state_.gain = gain;
  state_.momentum = momentum;
  state_.curvature = gain * gain * own + momentum * (2 * gain * shared + momentum) * last;
}

void Cycles::save(nlohmann::json& progress) const {
  progress[saved_state] = {{"origin", state_.origin},        {"aggregates", state_.aggregates},
                           {"cycles", state_.cycles},        {"gain", state_.gain},
                           {"momentum", state_.momentum},    {"curvature", state_.curvature},
                           {"correction", state_.correction}};
}

void Cycles::restore(const nlohmann::json& progress) {
  state_ = {};
  if (progress.contains(saved_state)) {
    const nlohmann::json& own = progress.at(saved_state);
    state_ = {own.at("origin"),   own.at("aggregates"), own.at("cycles"),    own.at("gain"),
              own.at("momentum"), own.at("curvature"),  own.at("correction")};
  }
}

std::vector<SavedValues> Cycles::saved_values() const {
  return {{saved_residual, residual_}, {saved_change, change_}};
}

void Cycles::restore_values(const checkpoint::Reader& file) {
  const Index count = state_.cycles > 0 ? state_.aggregates : 0;
  residual_ = file.values(saved_residual, count);
  change_ = file.values(saved_change, count);
  for (const FieldId field : {best_, move_}) {
    if (state_.aggregates >= 0) {
      file.shape_of(equation_.fields()[field].name);  // Only earlier versions may lack it.
    }
  }
}

}  // namespace spillway::multigrid
