// Follows a waving filament through noisy frames. One engine serves them all, each from the last one's messages.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include "filament.h"

namespace {

constexpr int width = 320;
constexpr int height = 120;
constexpr int frames = 10;
constexpr double noise = 20;

int filament_row(int x, int frame) {
  return static_cast<int>(std::lround(60 + 12 * std::sin(x / 40.0 + frame / 20.0)));
}

/// Stands in for a camera. For a cv::Mat, pass sg::api::Image::bgr(mat.data, mat.cols, mat.rows, mat.step) to infer().
void capture(int frame, std::vector<std::uint8_t>& pixels, std::mt19937& random) {
  std::normal_distribution<double> grain(0, noise);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      const double value = (y == filament_row(x, frame) ? 150 : 100) + grain(random);
      pixels[y * width + x] = static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0));
    }
}

}  // namespace

int main() try {
  filament::Engine engine({width, height});
  engine.set("noise", noise);

  std::vector<std::uint8_t> pixels(std::size_t{width} * height);
  std::mt19937 random(1);
  int fewest = width;
  for (int frame = 0; frame < frames; frame++) {
    capture(frame, pixels, random);
    const auto summary = engine.infer(pixels, {.warm_start = true});
    const auto ink = engine.marginal(filament::INK);

    int found = 0;
    for (int x = 0; x < width; x++) found += ink(filament_row(x, frame), x) > 0.5F ? 1 : 0;
    std::printf("frame %d: %d of %d pixels found, %d sweeps, %.1f ms\n", frame, found, width, summary.sweeps,
                summary.inference_ms);
    fewest = std::min(fewest, found);
  }
  return fewest > width / 2 ? 0 : 1;
} catch (const sg::api::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
