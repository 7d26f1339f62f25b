#include "runtime/io/mpi/world.h"

#include <mpi.h>

#include <chrono>
#include <cstdint>
#include <exception>
#include <limits>
#include <thread>

#include "runtime/support/error.h"

namespace sg {
namespace {

/// MPI's own waiting spins, which takes a core from any rank that shares the machine.
void sleep_until_done(MPI_Request& request) {
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
}

class World final : public Ranks {
 public:
  World() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  /// A rank that failed must not wait for others that are waiting for it. When it exits, mpirun stops them.
  ~World() override {
    if (std::uncaught_exceptions() == 0) MPI_Finalize();
  }

  [[nodiscard]] int count() const override { return count_; }
  [[nodiscard]] int rank() const override { return rank_; }

  // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test ends a request.
  [[nodiscard]] std::vector<Bytes> exchange(const Bytes& mine) const override {
    const std::uint64_t size = mine.size();
    std::vector<std::uint64_t> sizes(count_);
    MPI_Request request{};
    MPI_Iallgather(&size, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD, &request);
    sleep_until_done(request);
    std::vector<Bytes> all(count_);
    all[rank_] = mine;
    for (int from = 0; from < count_; from++) {
      if (sizes[from] > std::numeric_limits<int>::max()) throw Error("a rank has more than 2 GB of results to share");
      all[from].resize(sizes[from]);
      MPI_Bcast(all[from].data(), static_cast<int>(sizes[from]), MPI_BYTE, from, MPI_COMM_WORLD);
    }
    return all;
  }
  // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

 private:
  int count_ = 1;
  int rank_ = 0;
};

}  // namespace
}  // namespace sg

sg::Ranks* sg_join_ranks() { return new sg::World; }
