#include "tests/bench/baseline.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <random>
#include <stdexcept>
#include <vector>

namespace sg::bench {
namespace {

constexpr int bands = __BIGGEST_ALIGNMENT__ / sizeof(float);
using Lanes [[gnu::vector_size(__BIGGEST_ALIGNMENT__)]] = float;

constexpr int pitch = 482;
constexpr int sites = pitch * ((321 + bands - 1) / bands);
constexpr int margin = pitch + 1;
constexpr std::array compass{1, pitch + 1, pitch, pitch - 1, -1, -pitch - 1, -pitch, 1 - pitch};
constexpr std::array moves{0.11F, 0.73F, 0.11F};

constexpr int offset(int heading, int move) { return compass[(heading + move + 7) % 8]; }

struct Site {
  struct Heading {
    Lanes onward[3];
    Lanes ink;
  };
  Heading headings[8];
  Lanes ratio;
};

Lanes any_of(Lanes a, Lanes b) { return a * (b + 1) + b; }
Lanes upward(Lanes below, Lanes rivals) { return (below * rivals + below) / (below * rivals + 1); }

template <int Direction>
void visit(Site* site) {
  Lanes waiting[8];
  waiting[7] = Lanes{};
#pragma GCC unroll 7
  for (int heading = 7; heading > 0; heading--)
    waiting[heading - 1] = any_of(waiting[heading], site->headings[heading].ink);
  Lanes done = Lanes{} + 1e-6F;
#pragma GCC unroll 8
  for (int heading = 0; heading < 8; heading++) {
    Site::Heading& own = site->headings[heading];
    Lanes parents[3];
    Lanes children[3];
#pragma GCC unroll 3
    for (int move = 0; move < 3; move++) {
      parents[move] = site[-offset(heading, move)].headings[heading].onward[move];
      children[move] = moves[move] * own.onward[move];
    }
    const Lanes root = Lanes{} + 1e-4F;
    const Lanes above = any_of(any_of(any_of(root, parents[0]), parents[1]), parents[2]);
    const Lanes onward = children[0] + children[1] + children[2] + 0.05F;
    const Lanes ink = upward(site->ratio, any_of(done, waiting[heading]));
#pragma GCC unroll 3
    for (int move = 0; move < 3; move++) {
      const int left = move == 0 ? 1 : 0;
      const int right = move == 2 ? 1 : 2;
      if (Direction * offset(heading, move) > 0)
        own.onward[move] = above * ink * moves[move] / (above * ink * (children[left] + children[right] + 0.05F) + 1);
      else
        site[-offset(heading, move)].headings[heading].onward[move] =
            upward(ink * onward, any_of(any_of(root, parents[left]), parents[right]));
    }
    own.ink = above * onward;
    done = any_of(done, own.ink);
  }
}

}  // namespace

double baseline_sweep_ms() {
  std::vector<Site> storage(sites + 2 * margin);
  Site* first = storage.data() + margin;
  std::mt19937 random(0);
  std::lognormal_distribution<float> ratio(-0.78F, 1.25F);
  for (int site = 0; site < sites; site++)
    for (int band = 0; band < bands; band++) first[site].ratio[band] = ratio(random);

  std::array<double, 15> times{};
  for (double& ms : times) {
    const auto start = std::chrono::steady_clock::now();
    for (int site = 0; site < sites; site++) visit<1>(first + site);
    for (int site = sites - 1; site >= 0; site--) visit<-1>(first + site);
    ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() / 2;
  }
  if (!(first[sites / 2].headings[0].ink[0] > 0)) throw std::logic_error("the baseline's messages are broken");
  return std::ranges::min(times);
}

}  // namespace sg::bench
