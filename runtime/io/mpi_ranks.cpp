#include "runtime/io/mpi_ranks.h"

#include <cstdlib>

#include "runtime/io/module.h"
#include "runtime/io/mpi/world.h"

namespace sg {

std::shared_ptr<const Ranks> launched_ranks() {
  const char* count = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (count == nullptr || std::string_view(count) == "1") return one_rank();
  void* entry = module_entry(SG_MPI_MODULE, "sg_join_ranks", "mpirun needs a build with Open MPI");
  return std::shared_ptr<const Ranks>(reinterpret_cast<decltype(&sg_join_ranks)>(entry)());
}

}  // namespace sg
