#include "run/recorder.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"

namespace spillway {
namespace {

Index slot_bytes(const Recorder& recorder) {
  return round_up(recorder.most_record_bytes(), alignof(std::max_align_t));
}

Index signal_bytes(const Workload& workload, Index steps) {
  return round_up(workload.signal_bytes_per_step * steps, alignof(std::max_align_t));
}

Course course_over(Range steps, const Workload& workload, const std::vector<Recorder*>& recorders) {
  Course course{steps, {steps.begin}};
  for (Index step = steps.begin + 1; step <= steps.end; ++step) {
    if (step - course.stops.back() == workload.steps_per_stage || step == steps.end ||
        std::ranges::any_of(recorders, [step](const Recorder* recorder) {
          return !recorder->sees_within_stages() && recorder->due(step);
        })) {
      course.stops.push_back(step);
    }
  }
  return course;
}

}  // namespace

void report_divergence(const EquationInfo& info, Instant instant) {
  throw RunError(fmt::format(
      "the {} is non-finite (infinite or NaN) by step {}, t = {:.6g} s; check the size and units "
      "of sources and boundary values",
      info.field, instant.step, instant.time));
}

RecordedPass::RecordedPass(Equation& equation, const Workload& workload,
                           const std::vector<Recorder*>& recorders, Range steps, bool first)
    : equation_(equation),
      workload_(workload),
      course_(course_over(steps, workload, recorders)),
      program_(equation.program(course_)),
      slots_(steps.size() + 1) {
  Index offset = signal_bytes(workload, steps.size());
  for (Index step = first ? steps.begin : steps.begin + 1; step <= steps.end; ++step) {
    for (Recorder* recorder : recorders) {
      if (recorder->due(step)) {
        slots_[step - steps.begin].push_back({recorder, offset});
        offset += slot_bytes(*recorder);
      }
    }
  }
}

Index RecordedPass::most_bytes(const Workload& workload, const std::vector<Recorder*>& recorders,
                               Index steps) {
  Index bytes = signal_bytes(workload, steps);
  for (const Recorder* recorder : recorders) {
    bytes += recorder->most_due(steps + 1) * slot_bytes(*recorder);
  }
  return bytes;
}

void RecordedPass::enqueue(Index number, Range planes, KernelQueue& queue) const {
  if (number > 0 && number <= pass().stages - workload_.closing_stages) {
    program_->enqueue(number, planes, queue);
  }
  // With a closing stage, records lag by one; the stage in between leaves the field alone.
  const Index recorded = number - workload_.closing_stages;
  const Index stop = recorded / workload_.stages_per_step;
  const Range owned = planes.clipped(workload_.owned());
  if (recorded < 0 || recorded % workload_.stages_per_step != 0 || stop > stops() ||
      owned.empty()) {
    return;
  }
  if (stop > 0) {
    record_within(stop, owned, queue);
  }
  const Index step = course_.stops[stop];
  for (const Slot& slot : slots_[step - steps().begin]) {
    slot.recorder->enqueue(equation_.field_array(step, stop), owned, slot.offset, queue);
  }
}

void RecordedPass::record_within(Index number, Range owned, KernelQueue& queue) const {
  const Index first = course_.stops[number - 1];
  for (Index step = first + 1; step < course_.stops[number]; ++step) {
    for (const Slot& slot : slots_[step - steps().begin]) {
      const auto launch = [&](const TapSums& sums) {
        dynamic_cast<const FusedProgram&>(*program_).sum_within(number, step - first, sums, owned,
                                                                queue);
      };
      slot.recorder->enqueue_within(launch, owned, slot.offset, queue);
    }
  }
}

template <class Visit>
void RecordedPass::for_each_slot(const Visit& visit) const {
  for (Index step = steps().begin; step <= steps().end; ++step) {
    for (const Slot& slot : slots_[step - steps().begin]) {
      visit(slot, Instant{step, equation_.info().clock.time(step)});
    }
  }
}

WritingTask RecordedPass::gather(const std::byte* records, Ranks& ranks) const {
  const auto own_part = [records](const Slot& slot) {
    return std::span(records + slot.offset, slot.recorder->record_bytes());
  };
  // One message for the pass, in which each part follows its length.
  std::string message;
  if (!ranks.leads()) {
    for_each_slot([&](const Slot& slot, Instant) {
      const Index length = slot.recorder->record_bytes();
      message.append(bytes_of<Index>({&length, 1})).append(bytes_of(own_part(slot)));
    });
  }
  const std::vector<std::string> messages = ranks.gather(message);
  if (!ranks.leads()) {
    return {};
  }
  std::vector<std::string_view> unread(messages.begin() + 1, messages.end());
  std::vector<std::tuple<Recorder*, Instant, std::vector<std::byte>>> wholes;
  Index bytes = 0;
  for_each_slot([&](const Slot& slot, Instant instant) {
    std::vector whole(own_part(slot).begin(), own_part(slot).end());
    for (std::string_view& rest : unread) {
      const Index length = values_in<Index>(rest.substr(0, sizeof(Index))).front();
      const auto part = std::as_bytes(std::span(rest.substr(sizeof(Index), length)));
      whole.insert(whole.end(), part.begin(), part.end());
      rest.remove_prefix(sizeof(Index) + length);
    }
    bytes += std::ssize(whole);
    wholes.emplace_back(slot.recorder, instant, std::move(whole));
  });
  if (wholes.empty()) {
    return {};
  }
  return {bytes, [wholes = std::move(wholes)] {
            for (const auto& [recorder, instant, whole] : wholes) {
              recorder->collect(instant, whole);
            }
          }};
}

}  // namespace spillway
