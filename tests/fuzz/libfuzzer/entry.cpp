// What libFuzzer calls. SG_FUZZ_TARGET names a target, whose files and corpus are kept in a folder of that name.
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "tests/fuzz/targets/mutate.h"

namespace {

using namespace sg::fuzz;

Target start_target() {
  const char* name = std::getenv("SG_FUZZ_TARGET");
  const auto known = targets();
  if (name == nullptr || !known.contains(name)) {
    std::cerr << "Set SG_FUZZ_TARGET to one of:";
    for (const auto& entry : known) std::cerr << ' ' << entry.first;
    std::cerr << '\n';
    std::exit(2);
  }
  const std::filesystem::path folder = std::filesystem::absolute(name);
  create_directories(folder / "corpus");
  Target target = known.at(name)(folder);
  for (std::size_t i = 0; i < target.seeds.size(); i++)
    written(folder / "corpus" / ("seed-" + std::to_string(i)), target.seeds[i]);
  return target;
}

const Target& target() {
  static const Target started = start_target();
  return started;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" {

std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  target();
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t room, unsigned seed) {
  if (seed % 3 == 0) return LLVMFuzzerMutate(bytes, size, room);
  return mutated({bytes, size}, target().seeds, seed).copy(bytes, room);
}

int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  accepts([&] { target().read({bytes, size}); });
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
