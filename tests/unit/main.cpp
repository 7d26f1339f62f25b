#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("SG_CACHE_DIR", "", 0);  // Tests, and the programs that they start, leave the user's cache alone.
  return doctest::Context(argc, argv).run();
}
