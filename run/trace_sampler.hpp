#pragma once

#include <deque>
#include <map>

#include "io/output/receiver_file.hpp"
#include "run/probe_sums.hpp"

namespace spillway {

/// Takes the samples of the fields that [receivers] names. Its traces are numbered through all the
/// receivers of one field after another.
class TraceSampler : public Recorder {
 public:
  /// It adds to the equation's tables.
  TraceSampler(Equation& equation, Range owned, const DeckValue& section);

  bool due(Index step) const override;
  Index most_due(Index steps) const override;
  std::span<const RecordStage> stages(int /*phase*/) const override { return stages_; }
  bool sees_within_stages() const override { return true; }
  void save(checkpoint::Writer& file, Index step) const override;
  void restore(const checkpoint::Reader& file) override;

  const std::vector<ReceiverFile::Traces>& datasets() const { return datasets_; }
  Index trace_count() const { return std::ssize(receivers_.positions) * std::ssize(fields_); }
  /// Of the fields with the unit of the first that is not all 0, the one with the greatest of
  /// these.
  std::size_t loudest_field(const std::vector<double>& peaks) const;
  /// The name of a dataset's SEG-Y file.
  std::string segy_name(const std::string& dataset) const;

 protected:
  virtual bool is_sample(Index step) const = 0;
  /// Appends a field's values from its stage's record. Any thread may call it.
  void read(std::size_t field, std::span<const std::byte> record, Instant instant,
            std::vector<double>& values) const {
    fields_[field].read(record, instant, values);
  }
  /// Takes the values of each step that is due, in order, and interpolates the fields that are
  /// ahead of the clock back to it.
  void bring_back(Index step, std::vector<double>& values);

  const Clock& clock_;
  const Receivers& receivers_;
  std::vector<FieldSpec> specs_;
  int steps_in_a_sample_ = 1;

 private:
  std::deque<ProbeSums> fields_;
  std::vector<RecordStage> stages_;
  std::vector<ReceiverFile::Traces> datasets_;
  std::map<Index, std::vector<double>> recent_;  ///< By step, where a sample takes several.
};

}  // namespace spillway
