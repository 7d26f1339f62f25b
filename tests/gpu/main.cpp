#include <fmt/core.h>

#include <cstdio>

#include "tests/gpu/problem.h"

int main(int argc, char** argv) {
  using namespace sg;
  constexpr int skipped = 77;
  const std::string command = argc > 1 ? argv[1] : "";
  const bool understood = argc == 1 || (command == "check" && argc == 2) || (command == "bench" && argc <= 3);
  if (!understood) {
    fmt::print(stderr, "usage: sg_gpu_check [check | bench [FOLDER]]; by default, both\n");
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::shared_ptr<cuda::Device> device;
  try {
    device = cuda::open_device();
    fmt::print("{}\n", device->name());
    gpu_check::Checks checks;
    if (command != "bench") {
      check_interfaces(checks, *device);
      check_engine(checks, *device);
    }
    if (command != "check") gpu_check::benchmark(*device, argc > 2 ? argv[2] : "");
    return checks.passed ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: {}\n", device ? "error" : "skipped", error.what());
    return device ? 1 : skipped;
  }
}
