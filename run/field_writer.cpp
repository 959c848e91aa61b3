#include "run/field_writer.hpp"

#include <cmath>

#include "io/output/bulk_writer.hpp"
#include "io/output/xdmf.hpp"
#include "run/blow_up.hpp"
#include "run/extract.hpp"

namespace spillway {
namespace {

/// `values` begin with cell `first` of the grid, in C order.
template <class Real>
void check_finite(std::span<const Real> values, Index first, const Grid& grid,
                  const std::string& name, Instant instant) {
  int non_finite = 0;
  for (const Real value : values) {
    non_finite |= std::isfinite(value) ? 0 : 1;
  }
  if (non_finite != 0) {
    const Index cell =
        first + (std::ranges::find_if(values, [](Real value) { return !std::isfinite(value); }) -
                 values.begin());
    const Index row = cell / grid.shape[0];
    throw BlowUp(
        name, instant,
        place_text(grid, {grid.centre(0, cell % grid.shape[0]), grid.centre(1, row % grid.shape[1]),
                          grid.centre(2, row / grid.shape[1])}));
  }
}

}  // namespace

FieldWriter::FieldWriter(const Destination& destination, const Grid& grid, std::string name,
                         std::vector<QuantityGroup> groups, Instant instant)
    : destination_(destination),
      name_(std::move(name)),
      groups_(std::move(groups)),
      instant_(instant) {
  for (const QuantityGroup& group : groups_) {
    datasets_.push_back(group.datasets(grid));
  }
}

void FieldWriter::write_from_grid(LoadedGrid& grid, bool places_each) const {
  Ranks& ranks = destination_.ranks;
  const std::filesystem::path path = destination_.folder / name_;
  std::optional<FieldFile> file;
  if (ranks.leads()) {
    file.emplace(path, datasets_, instant_, destination_.provenance, places_each);
  }
  const std::vector<Index> offsets = ranks.from_lead(file ? file->offsets() : std::vector<Index>{});
  auto offset = offsets.begin();
  BulkWriter contents(pending_path(path));
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    const QuantityGroup& group = groups_[i];
    for (const Quantity& quantity : group.quantities) {
      with_real(grid.equation().grid().precision, [&]<class Real>(Real) {
        extract<Real>(grid, quantity, group.cells, [&](Index first, std::span<const Real> values) {
          check_finite(values, first, datasets_[i].grid, quantity.name, instant_);
          contents.write(*offset + first * Index{sizeof(Real)}, std::as_bytes(values));
        });
      });
      ++offset;
    }
  }
  contents.finish();
  ranks.meet();
  if (file) {
    file->commit();
  }
}

void FieldWriter::write_from_copies(const Copies& copies) const {
  const std::filesystem::path path = destination_.folder / name_;
  const FieldGroup& group = datasets_.front();
  FieldFile file(path, {group}, instant_, destination_.provenance);
  BulkWriter contents(pending_path(path));
  for (std::size_t i = 0; i < copies.size(); ++i) {
    // A piece at a time, so that the disk never waits for the check.
    constexpr Index piece_cells = Index{1} << 18;
    with_real(group.grid.precision, [&]<class Real>(Real) {
      const std::span values(reinterpret_cast<const Real*>(copies[i].data()),
                             copies[i].size() / sizeof(Real));
      for (Index first = 0; first < std::ssize(values); first += piece_cells) {
        const auto piece = values.subspan(first, std::min(piece_cells, std::ssize(values) - first));
        check_finite(piece, first, group.grid, group.names[i], instant_);
        contents.write(file.offsets()[i] + first * Index{sizeof(Real)}, std::as_bytes(piece));
      }
    });
  }
  contents.finish();
  file.commit();
}

void FieldWriter::describe() const {
  if (destination_.leads) {
    write_whole_file(destination_.folder / output_names::description_of(name_),
                     xdmf_series(datasets_, {{name_, instant_.time}}));
  }
}

}  // namespace spillway
