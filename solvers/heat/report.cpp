#include "solvers/heat/report.hpp"

#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/parallel.hpp"

namespace spillway::heat {
namespace {

using Json = nlohmann::ordered_json;

/// Calls `visit(z, y, values, labels, sums)` for each owned row, and merges the planes' `columns`
/// sums in order.
template <class Visit>
std::vector<CellSums> sum_rows(const Equation& equation, FieldStore& store, FieldId field,
                               Index columns, const Visit& visit) {
  const Layout& layout = equation.stored.layout;
  const Index stride = layout.plane_stride();
  const Range owned = store.owned();
  const Index batch = std::max<Index>((Index{1} << 26) / stride, 1);
  std::vector<CellSums> planes(owned.size() * columns);
  std::vector<Label> labels(equation.model.labels ? std::min(batch, owned.size()) * stride
                                                  : layout.pitch);
  for (Index first = owned.begin; first < owned.end; first += batch) {
    const Range some = owned.clipped({first, first + batch});
    if (equation.model.labels) {
      store.inspect<Label>(*equation.model.labels, some, [&](Range part, const Label* data) {
        parallel_for(part.size(), part.size() * stride, [&](Index plane) {
          std::copy_n(data + plane * stride, stride,
                      &labels[(part.begin + plane - first) * stride]);
        });
      });
    }
    with_real(equation.grid().precision, [&]<class Real>(Real) {
      store.inspect<Real>(field, some, [&](Range part, const Real* data) {
        parallel_for(part.size(), part.size() * stride, [&](Index plane) {
          const Index z = part.begin + plane;
          for (Index y = 0; y < layout.ny; ++y) {
            const Index place = equation.model.labels ? (z - first) * stride + y * layout.pitch : 0;
            visit(z, y, data + plane * stride + y * layout.pitch, &labels[place],
                  &planes[(z - owned.begin) * columns]);
          }
        });
      });
    });
  }
  std::vector<CellSums> whole(columns);
  for (const std::string& part : store.ranks().gather(std::string(bytes_of<CellSums>(planes)))) {
    const std::vector<CellSums> own = values_in<CellSums>(part);
    for (std::size_t i = 0; i < own.size(); ++i) {
      whole[i % columns].merge(own[i]);
    }
  }
  return store.ranks().from_lead(whole);
}

Json json_of(const Inflows& inflows, const Settings& settings) {
  Json json{{"source", inflows.source}};
  if (settings.perfusion) {
    json["perfusion"] = inflows.blood;
  }
  for (int surface = 0; surface < surface_count; ++surface) {
    json[std::string(surface_name(surface))] = inflows.surfaces[surface];
  }
  return json;
}

std::string text_of(const Inflows& inflows, const Settings& settings, const char* unit) {
  std::vector<std::string> parts;
  if (inflows.source != 0) {
    parts.push_back(fmt::format("source {:.6g} {}", inflows.source, unit));
  }
  if (settings.perfusion) {
    parts.push_back(fmt::format("perfusion {:.6g} {}", inflows.blood, unit));
  }
  for (int surface = 0; surface < surface_count; ++surface) {
    if (settings.faces[surface].drives()) {
      parts.push_back(
          fmt::format("{} {:.6g} {}", surface_name(surface), inflows.surfaces[surface], unit));
    }
  }
  return parts.empty() ? "none" : fmt::format("{}", fmt::join(parts, ", "));
}

void add_materials(const Report& report, const Settings& settings, Json& json,
                   std::vector<std::string>& lines) {
  constexpr std::size_t most_lines = 8;
  const double cell = settings.grid.cell_volume();
  const std::vector<int> solids = settings.solids();
  for (std::size_t i = 0; i < solids.size(); ++i) {
    const int label = solids[i];
    const CellSums& sums = report.temperatures[label];
    const std::string name = settings.image ? settings.image->materials[label].name : "all";
    const double mean = report.reference + sums.sum / static_cast<double>(sums.cells);
    Json own{{"name", name},
             {"volume", static_cast<double>(sums.cells) * cell},
             {"min", report.reference + sums.min},
             {"mean", mean},
             {"max", report.reference + sums.max}};
    std::string line =
        fmt::format("{}: mean {:.6g}, maximum {:.6g}", name, mean, report.reference + sums.max);
    if (!report.exposed_flows.empty()) {
      own["exposed_flow"] = report.exposed_flows[i];
    }
    if (settings.laws[label].melting) {
      own["liquid_volume"] = report.liquid[label].sum * cell;
      line += fmt::format(", {:.4g} m^3 liquid", report.liquid[label].sum * cell);
    }
    json["materials"].push_back(own);
    if (i < most_lines) {
      lines.push_back(line);
    }
  }
}

}  // namespace

std::vector<CellSums> sums_by_material(const Equation& equation, FieldStore& store, FieldId field) {
  const int nx = equation.stored.layout.nx;
  return sum_rows(
      equation, store, field, std::max<Index>(std::ssize(equation.model.is_void), 1),
      [nx](Index /*z*/, Index /*y*/, const auto* values, const Label* labels, CellSums* sums) {
        for (int x = 0; x < nx;) {
          const Label label = labels[x];
          CellSums run;
          for (; x < nx && labels[x] == label; ++x) {
            run.merge({values[x], values[x], values[x], 1});
          }
          sums[label].merge(run);
        }
      });
}

double Inflows::total() const {
  return std::accumulate(surfaces.begin(), surfaces.end(), source + blood);
}

Inflows plain_face_flows(const Equation& equation, FieldStore& store, FieldId temperature,
                         const Settings& settings,
                         const std::array<FaceValues, face_count>& values) {
  const Layout& layout = equation.stored.layout;
  const Edges edges = equation.stored.edges(settings.driven_faces(layout));
  const double reference = equation.fields()[temperature].reference;
  const auto visit = [&](Index z, Index y, const auto* cells, const Label* labels, CellSums* sums) {
    const unsigned row_faces =
        edges.faces_at(1, static_cast<int>(y)) | edges.faces_at(2, static_cast<int>(z));
    for (int x = 0; x < layout.nx; x += row_faces != 0 ? 1 : std::max(layout.nx - 1, 1)) {
      for (unsigned faces = row_faces | edges.faces_at(0, x);
           faces != 0 && !settings.is_void(labels[x]); faces &= faces - 1) {
        const int face = layout.user_face(std::countr_zero(faces));
        const double h = settings.grid.spacing[face / 2];
        const SurfaceLaw law{2 * settings.materials[labels[x]].conductivity / h, 1, 0};
        sums[face].sum +=
            law.inflow(values[face], reference + cells[x]) * settings.grid.cell_volume() / h;
      }
    }
  };
  Inflows flows;
  if (edges.watched_faces != 0) {
    std::ranges::transform(sum_rows(equation, store, temperature, face_count, visit),
                           flows.surfaces.begin(), &CellSums::sum);
  }
  return flows;
}

Answer Report::answer(const Settings& settings) const {
  Json json{{"materials", Json::array()}, {"flows", json_of(flows, settings)}};
  std::vector<std::string> lines;
  add_materials(*this, settings, json, lines);
  lines.push_back("flows in: " + text_of(flows, settings, "W"));
  if (exposed_area) {
    json["exposed_area"] = *exposed_area;
  }
  if (balance) {
    const double error =
        balance->turnover > 0
            ? std::abs(balance->stored - balance->heats.total()) / balance->turnover
            : 0;
    json["heats"] = json_of(balance->heats, settings);
    json["stored"] = balance->stored;
    json["energy_imbalance"] = error;
    lines.push_back(fmt::format("heat in: {}; stored {:.6g} J, which balances to {:.1e}",
                                text_of(balance->heats, settings, "J"), balance->stored, error));
  }
  if (solve) {
    json.update({{"iterations", solve->iterations},
                 {"flux_imbalance", solve->imbalance},
                 {"converged", solve->converged}});
    lines.push_back(fmt::format("{} after {} iterations, with the flows balanced to {:.1e}",
                                solve->converged ? "steady" : "not converged", solve->iterations,
                                solve->imbalance));
  }
  return {lines, json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

}  // namespace spillway::heat
