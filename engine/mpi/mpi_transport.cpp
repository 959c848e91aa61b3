#include <cstdio>
#include <cstdlib>
#include <numeric>

#include <fmt/format.h>
#include <mpi.h>

#include "core/range.hpp"
#include "engine/transport.hpp"

namespace spillway {
namespace {

/// MPI counts in an int.
constexpr Index longest_message = Index{1} << 30;

void check_mpi(int status, const char* action) {
  constexpr int failed = 3;
  if (status != MPI_SUCCESS) {
    std::array<char, MPI_MAX_ERROR_STRING> reason{};
    int length = 0;
    const bool explained = MPI_Error_string(status, reason.data(), &length) == MPI_SUCCESS;
    std::fprintf(stderr, "error: MPI cannot %s: %s\n", action, explained ? reason.data() : "");
    MPI_Abort(MPI_COMM_WORLD, failed);
    std::_Exit(failed);
  }
}

/// Messages that are under way. It waits for them as it goes.
class Messages {
 public:
  explicit Messages(MPI_Comm ranks) : ranks_(ranks) {}
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;
  ~Messages() {
    check_mpi(
        MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE),
        "deliver a message");
  }

  void send(int to, std::span<const std::byte> bytes) { post(MPI_Isend, to, bytes); }
  void receive(int from, std::span<std::byte> bytes) { post(MPI_Irecv, from, bytes); }

 private:
  template <class Call, class Byte>
  void post(Call call, int peer, std::span<Byte> bytes) {
    for (Index done = 0; done < std::ssize(bytes); done += longest_message) {
      const auto count = static_cast<int>(std::min(longest_message, std::ssize(bytes) - done));
      check_mpi(call(&bytes[done], count, MPI_BYTE, peer, 0, ranks_, &requests_.emplace_back()),
                "start a message");
    }
  }

  MPI_Comm ranks_;
  std::vector<MPI_Request> requests_;
};

class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    int provided = 0;
    check_mpi(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided), "start");
    check_mpi(provided >= MPI_THREAD_FUNNELED ? MPI_SUCCESS : MPI_ERR_OTHER, "run beside threads");
    check_mpi(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN), "report errors");
    check_mpi(MPI_Comm_dup(MPI_COMM_WORLD, &ranks_), "group the ranks");
  }
  MpiTransport(const MpiTransport&) = delete;
  MpiTransport& operator=(const MpiTransport&) = delete;
  ~MpiTransport() override {
    // A launcher ends the others as soon as one rank exits with a status, even 75.
    check_mpi(MPI_Barrier(MPI_COMM_WORLD), "wait for the other ranks");
    check_mpi(MPI_Comm_free(&ranks_), "free a group");
    check_mpi(MPI_Finalize(), "finish");
  }

  int rank() const override { return ask(MPI_Comm_rank); }
  int size() const override { return ask(MPI_Comm_size); }

  int least(int value) noexcept override {
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MIN, ranks_), "compare ranks");
    return value;
  }

  std::vector<std::string> all_gather(std::string_view bytes) noexcept override {
    const std::vector<Index> lengths = lengths_of(bytes);
    const std::vector<int> counts(lengths.begin(), lengths.end());
    std::vector<int> offsets(counts.size() + 1);
    std::partial_sum(counts.begin(), counts.end(), offsets.begin() + 1);
    std::string joined(offsets.back(), '\0');
    check_mpi(MPI_Allgatherv(bytes.data(), counts[rank()], MPI_BYTE, joined.data(), counts.data(),
                             offsets.data(), MPI_BYTE, ranks_),
              "share values");
    std::vector<std::string> parts;
    for (std::size_t part = 0; part < counts.size(); ++part) {
      parts.push_back(joined.substr(offsets[part], counts[part]));
    }
    return parts;
  }

  std::vector<std::string> gather(std::string_view bytes) noexcept override {
    const std::vector<Index> lengths = lengths_of(bytes);
    if (rank() != 0) {
      Messages(ranks_).send(0, std::as_bytes(std::span(bytes)));
      return {};
    }
    std::vector<std::string> parts{std::string(bytes)};
    for (int from = 1; from < size(); ++from) {
      std::string& part = parts.emplace_back(lengths[from], '\0');
      Messages(ranks_).receive(from, std::as_writable_bytes(std::span(part)));
    }
    return parts;
  }

  void shift(int distance, std::span<const std::byte> sent,
             std::span<std::byte> received) noexcept override {
    Messages messages(ranks_);
    messages.receive(static_cast<int>(wrap(rank() - distance, size())), received);
    messages.send(static_cast<int>(wrap(rank() + distance, size())), sent);
  }

  void split(int group) noexcept override {
    MPI_Comm part = MPI_COMM_NULL;
    check_mpi(MPI_Comm_split(ranks_, group, rank(), &part), "group the ranks");
    check_mpi(MPI_Comm_free(&ranks_), "free a group");
    ranks_ = part;
  }

 private:
  int ask(int (*question)(MPI_Comm, int*)) const {
    int answer = 0;
    check_mpi(question(ranks_, &answer), "count the ranks");
    return answer;
  }

  std::vector<Index> lengths_of(std::string_view bytes) const {
    const Index own = std::ssize(bytes);
    std::vector<Index> lengths(size());
    check_mpi(MPI_Allgather(&own, 1, MPI_INT64_T, lengths.data(), 1, MPI_INT64_T, ranks_),
              "share lengths");
    return lengths;
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
};

}  // namespace

std::unique_ptr<Transport> start_mpi() {
  return std::make_unique<MpiTransport>();
}

std::string mpi_version() {
  return fmt::format("{}.{}", MPI_VERSION, MPI_SUBVERSION);
}

}  // namespace spillway
