#include "runtime/inference/tiling.h"

#include <doctest/doctest.h>

#include <random>

#include "runtime/inference/box.h"

namespace sg::bp {
namespace {

Tiling random_tiling(std::mt19937& random) {
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  Grid grid{.axes = up_to(3)};
  Schedule::Group group{.ahead = 1, .cell_vectors = up_to(300)};
  for (int axis = 0; axis < grid.axes; axis++) {
    grid.size[axis] = up_to(std::array{200'000, 600, 70}[grid.axes - 1]);
    group.reach[axis] = up_to(5);
  }
  return make_tiling(grid, group);
}

TEST_CASE("tiles hold every brick once, and know their neighbours") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 40; trial++) {
    const Tiling tiling = random_tiling(random);
    CAPTURE(trial);
    std::vector<int> visits(tiling.grid.count());
    for (Word block = 0; block < tiling.blocks; block++)
      tiling.for_each_run(block, [&](Word raster, Word port, Word step, Word count) {
        REQUIRE(tiling.port_index(raster + count - 1) == port + step * (count - 1));
        for (Word i = 0; i < count; i++) visits[raster + i]++;
      });
    CHECK(std::ranges::count(visits, 1) == tiling.grid.count());

    const Offset towards{trial % 3 - 1, trial / 3 % 3 - 1, trial / 9 % 3 - 1};
    const Offset step{towards[0] * tiling.tile[0], towards[1] * tiling.tile[1], towards[2] * tiling.tile[2]};
    for (Word block = 0; block < tiling.blocks; block++)
      for (int lane = 0; lane < lanes; lane++) {
        const Offset corner = tiling.corner(block, lane);
        if (!tiling.grid.contains(corner) || !tiling.grid.contains(corner + step)) continue;
        const Tiling::Neighbour other = tiling.neighbour(block, towards);
        REQUIRE((other.lanes >> lane & 1) == 1);
        REQUIRE(tiling.corner(other.block, static_cast<int>(lane + other.lane_shift)) == corner + step);
      }
  }
}

}  // namespace
}  // namespace sg::bp
