#include "run/probe_history.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/output/curves_picture.hpp"
#include "io/output/output_names.hpp"
#include "io/output/pending_file.hpp"

namespace spillway {
namespace {

/// A spreadsheet would run a cell that starts as a formula does.
std::string csv_cell(const std::string& text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : text) {
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell.find_first_of(",;\"\r\n") == std::string::npos ? cell : fmt::format("\"{}\"", cell);
}

}  // namespace

void write_probe_history(const OutputFolder& folder, const ReceiverFile& file,
                         const std::vector<std::string>& names, const std::string& field,
                         const std::function<double(Index sample)>& times) {
  std::vector<std::string> labels(names.size());
  std::string text = output_names::probe_table_start;
  for (std::size_t probe = 0; probe < names.size(); ++probe) {
    labels[probe] = names[probe].empty() ? fmt::format("probe {}", probe) : names[probe];
    text.append(",").append(csv_cell(labels[probe]));
  }
  Curves curves(labels, times ? times(file.samples() - 1) : 0);
  PendingFile pending(folder / output_names::probe_table);
  FileDescriptor table(pending.path(), O_WRONLY | O_CREAT | O_TRUNC);
  table.append(text + "\n");
  Index sample = 0;
  file.replay({0, file.samples()}, [&](std::span<const double> block) {
    text.clear();
    for (; !block.empty(); block = block.subspan(file.traces()), ++sample) {
      const std::span row = block.first(names.size());
      const double time = times ? times(sample) : HUGE_VAL;
      text += fmt::format("{},{},{}\n", sample, time, fmt::join(row, ","));
      curves.add(times ? time : 0, row);
    }
    table.append(text);
  });
  pending.commit();
  if (times) {
    write_whole_file(folder / output_names::probe_picture, curves.png(field));
  }
}

}  // namespace spillway
