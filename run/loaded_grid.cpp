#include "run/loaded_grid.hpp"

#include "io/field/blocks.hpp"
#include "run/stage_pass.hpp"

namespace spillway {

std::vector<SavedField> saved_fields(const Equation& equation) {
  std::vector<SavedField> saved;
  for (FieldId field = 0; field < std::ssize(equation.fields()); ++field) {
    const FieldSpec& spec = equation.fields()[field];
    const FieldLayout& layout = equation.layout_of(field);
    if (spec.is_saved()) {
      saved.push_back(
          {spec.saved_name.empty() ? spec.name : spec.saved_name,
           field,
           layout.planes,
           {layout.planes.size(), layout.rows, layout.columns, layout.pitch, layout.value_bytes}});
    }
  }
  return saved;
}

void load_field(Equation& equation, FieldId field, Engine& engine, ArrayId array) {
  const FieldSpec& spec = equation.fields()[field];
  const std::optional<FieldValues> values = equation.take_values(field);
  if (!values) {
    engine.clear(array);
    return;
  }
  const Layout& layout = equation.stored.layout;
  Scan scan(engine.owned().size() * layout.plane_cells());
  with_element(equation.layout_of(field), [&]<class T>(T) {
    const Index row_bytes = layout.pitch * Index{sizeof(T)};
    const auto fill = [&](Range planes, std::byte* data) {
      values->key.blame([&] {
        fill_planes(*values->volume, layout, planes, spec.reference, reinterpret_cast<T*>(data),
                    scan);
      });
    };
    const auto fill_rows = [&](const Strips& strips, StripsAt<std::byte> data) {
      const Block rows{strips.planes,
                       {strips.bytes.begin / row_bytes, strips.bytes.end / row_bytes}};
      values->key.blame([&] {
        fill_swapped(*values->volume, layout, rows, spec.reference,
                     reinterpret_cast<T*>(data.first), data.stride / Index{sizeof(T)}, scan);
      });
    };
    layout.swapped() ? engine.load_by_rows(array, row_bytes, fill_rows) : engine.load(array, fill);
  });
}

LoadedGrid::LoadedGrid(Equation& equation, const Phases& phases, const Workload& workload,
                       const Plan& plan, Processors processors, Timeline& timeline)
    : equation_(equation),
      phases_(phases),
      arrays_(equation, workload.fused),
      engine_(workload, plan, processors, timeline) {
  for (FieldId field = 0; field < std::ssize(equation.fields()); ++field) {
    const Lifetime lifetime = equation.fields()[field].lifetime;
    if (lifetime == Lifetime::constant || lifetime == Lifetime::carried) {
      load(field);
    }
  }
  equation.examine(store_);
}

void LoadedGrid::load_initial_state() {
  for (FieldId field = 0; field < std::ssize(equation_.fields()); ++field) {
    const Lifetime lifetime = equation_.fields()[field].lifetime;
    if (lifetime == Lifetime::accumulated ||
        (lifetime == Lifetime::state && !phases_.present().start)) {
      load(field);
    }
  }
  start_phase();
}

void LoadedGrid::start_phase() {
  phases_.present().prepare(store_, 0);
  if (phases_.present().start) {
    phases_.present().start(store_);
  }
}

void LoadedGrid::work_out(FieldId result) {
  const std::vector<Stage>& stages = phases_.present().results;
  const auto stage = std::ranges::find(stages, std::vector{result}, &Stage::writes);
  if (stage == stages.end()) {
    throw std::logic_error("no stage of this phase writes " + equation_.fields()[result].name);
  }
  run_aside({*stage}, phases_.last_step());
}

void LoadedGrid::run_aside(const std::vector<Stage>& stages, Index step) {
  StagePass pass(equation_, arrays_, engine_.owned(), 0);
  for (const Stage& stage : stages) {
    pass.add(stage, {{step, step}, phases_.first_step()});
  }
  engine_.run_aside(pass);
}

}  // namespace spillway
