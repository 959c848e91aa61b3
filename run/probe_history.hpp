#pragma once

#include "io/output/output_folder.hpp"
#include "io/output/receiver_file.hpp"

namespace spillway {

/// Writes the traces of one field as a table, and draws the first few. A steady solve has no
/// `times`, and one row.
void write_probe_history(const OutputFolder& folder, const ReceiverFile& file,
                         const std::vector<std::string>& names, const std::string& field,
                         const std::function<double(Index sample)>& times);

}  // namespace spillway
