#include <algorithm>

#include "tests/fuzz/targets/mutate.h"
#include "tests/support/scratch.h"

namespace sg::fuzz {
namespace {

TEST_CASE("every reader takes or refuses its seeds, and a fixed series of changes to them") {
  constexpr std::uint32_t changes = 1000;
  for (const auto& entry : targets()) {
    const testing::Scratch folder;
    const Target target = entry.second(folder / "");
    const auto is_taken = [&](const std::string& input) {
      bool taken = false;
      CHECK_NOTHROW_MESSAGE(taken = accepts([&] { target.read(input); }), entry.first, " was given\n", input);
      return taken;
    };
    Seeds sound;
    std::ranges::copy_if(target.seeds, std::back_inserter(sound), is_taken);
    REQUIRE_MESSAGE(sound.size() >= 4, entry.first);
    std::uint32_t taken = 0;
    for (std::uint32_t i = 0; i < changes; i++)
      taken += is_taken(mutated(sound[i % sound.size()], target.seeds, i)) ? 1 : 0;
    CHECK_MESSAGE((taken > changes / 50 && taken < changes), entry.first, " took ", taken);
  }
}

}  // namespace
}  // namespace sg::fuzz
