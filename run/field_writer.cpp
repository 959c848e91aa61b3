#include "run/field_writer.hpp"

#include <cmath>

#include "io/output/bulk_writer.hpp"
#include "io/output/xdmf.hpp"
#include "run/extract.hpp"

namespace spillway {
namespace {

template <class Real>
void write_finite(BulkWriter& file, Index offset, std::span<const Real> values,
                  const std::string& name, Instant instant) {
  int non_finite = 0;
  for (const Real value : values) {
    non_finite |= std::isfinite(value) ? 0 : 1;
  }
  if (non_finite != 0) {
    report_divergence(name, instant);
  }
  file.write(offset, std::as_bytes(values));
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
  for (const QuantityGroup& group : groups_) {
    for (const Quantity& quantity : group.quantities) {
      with_real(grid.equation().grid().precision, [&]<class Real>(Real) {
        extract<Real>(grid, quantity, group.cells, [&](Index first, std::span<const Real> values) {
          write_finite(contents, *offset + first * Index{sizeof(Real)}, values, quantity.name,
                       instant_);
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

void FieldWriter::write_from_copies(const Records& copies) const {
  const std::filesystem::path path = destination_.folder / name_;
  const FieldGroup& group = datasets_.front();
  FieldFile file(path, {group}, instant_, destination_.provenance);
  BulkWriter contents(pending_path(path));
  for (std::size_t i = 0; i < copies.size(); ++i) {
    with_real(group.grid.precision, [&]<class Real>(Real) {
      write_finite(contents, file.offsets()[i], span_of<Real>(copies[i]), group.names[i], instant_);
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
