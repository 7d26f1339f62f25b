#include "runtime/io/array.h"

#include <cmath>
#include <numeric>
#include <random>

#include "tests/support/scratch.h"

namespace sg {
namespace {

using namespace std::string_literals;
using testing::Scratch;
using Floats = std::vector<float>;

std::string npy(const std::string& type, const std::string& shape, const std::string& data, bool fortran = false) {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\x01\x00"s + static_cast<char>(header.size()) + '\0' + header + data;
}

Floats values_of(const std::string& bytes) {
  const Scratch scratch;
  return ArrayFile(scratch.write("a.npy", bytes)).read(0);
}

TEST_CASE("every numeric type and byte order is read") {
  CHECK(values_of(npy("'|b1'", "(2,)", "\x01\x00"s)) == Floats{1, 0});
  CHECK(values_of(npy("'|u1'", "(2,)", "\xFF\x02")) == Floats{255, 2});
  CHECK(values_of(npy("'|i1'", "(2,)", "\xFF\x02")) == Floats{-1, 2});
  CHECK(values_of(npy("'<u2'", "(1,)", "\x01\x02")) == Floats{513});
  CHECK(values_of(npy("'>u2'", "(1,)", "\x01\x02")) == Floats{258});
  CHECK(values_of(npy("'>i4'", "()", "\xFF\xFF\xFF\xFE")) == Floats{-2});
  CHECK(values_of(npy("'<i8'", "(1L,)", "\x00\x00\x00\x00\x01\x00\x00\x00"s)) == Floats{0x1p32F});
  CHECK(values_of(npy("'>f2'", "(4,)", "\x3C\x00\xC1\x00\x00\x01\xFC\x00"s)) == Floats{1, -2.5, 0x1p-24F, -INFINITY});
  CHECK(values_of(npy("'>f8'", "(1,)", "\x3F\xF8\x00\x00\x00\x00\x00\x00"s)) == Floats{1.5});
}

TEST_CASE("a double too large for a float stays finite") {
  CHECK(std::isfinite(values_of(npy("'>f8'", "(1,)", "\x7F\xE0\x00\x00\x00\x00\x00\x00"s))[0]));
}

TEST_CASE("a column-major array comes back in row-major order") {
  const std::string data = "\x00\x06\x02\x08\x04\x0A\x01\x07\x03\x09\x05\x0B"s;
  CHECK(values_of(npy("'|u1'", "(2, 3, 2)", data, true)) == Floats{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
}

TEST_CASE("damaged and absurd arrays are refused with the cause") {
  CHECK_REFUSED(values_of("hello, world"), "not a NumPy array");
  CHECK_REFUSED(values_of(npy("'<f4'", "(3,)", "12345678")), "cut short");
  CHECK_REFUSED(values_of(npy("'<f4'", "(4000000000, 4000000000, 9)", "")), "limit");
  CHECK_REFUSED(values_of(npy("'<f4'", "(-1,)", "")), "damaged");
  CHECK_REFUSED(values_of(npy("'<c8'", "(1,)", "12345678")), "'<c8', is not a real number");
  CHECK_REFUSED(values_of(npy("'|O'", "(1,)", "12345678")), "not a real number");
  CHECK_REFUSED(values_of(npy("[('a', '<f4')]", "(1,)", "1234")), "records");
  CHECK_REFUSED(values_of("PK and no more"), "damaged");
}

TEST_CASE("no damage to a header does worse than an error") {
  const Scratch scratch;
  const std::string whole = npy("'<u2'", "(2, 3)", "abcdefghijkl", true);
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; trial++) {
    std::string bytes = whole;
    bytes[random() % bytes.size()] = "0(),'9 \xFF"[random() % 8];
    if (trial % 4 == 0) bytes.resize(random() % bytes.size());
    testing::error_of([&] {
      const ArrayFile file(scratch.write("a.npy", bytes));
      CHECK(std::ssize(file.read(0)) == value_count(file.entries()[0].shape));
    });
  }
}

TEST_CASE("arrays written in pieces are read back whole") {
  const Scratch scratch;
  Floats values(60'000);
  std::iota(values.begin(), values.end(), 0.5F);
  const std::span<const float> all = values;
  const std::vector<ArrayPieces> arrays{{"s0", {2, 3, 100, 100}, {all.first(25'000), all.subspan(25'000)}},
                                        {"s1", {}, {all.last(1)}}};
  write_npy(scratch / "a.npy", arrays[0]);
  CHECK(ArrayFile(scratch / "a.npy").read(0) == values);
  CHECK(scratch.read("a.npy").size() == 128 + sizeof(float) * values.size());

  write_npz(scratch / "a.npz", arrays);
  const ArrayFile archive(scratch / "a.npz");
  REQUIRE(archive.entries().size() == 2);
  CHECK(archive.entries()[0].shape == arrays[0].shape);
  CHECK(archive.entries()[1].name == "s1");
  CHECK(archive.read(0) == values);
  CHECK(archive.read(1) == Floats{values.back()});

  std::string bytes = scratch.read("a.npz");
  bytes[bytes.size() / 2] ^= 1;
  CHECK_REFUSED(ArrayFile(scratch.write("b.npz", bytes)).read(0), "damaged");
}

TEST_CASE("damage that shrinks a shape in an archive does not get round the checksum") {
  const Scratch scratch;
  const std::vector<float> values(6);
  write_npz(scratch / "a.npz", std::array{ArrayPieces{"a", {2, 3}, {values}}});
  std::string bytes = scratch.read("a.npz");
  bytes.replace(bytes.find("(2, 3)"), 6, "(2, 2)");
  CHECK_REFUSED(ArrayFile(scratch.write("b.npz", bytes)).read(0), "damaged");
}

TEST_CASE("NumPy's compressed archive is read") {
  const ArrayFile archive(SG_SOURCE_DIR "/tests/data/images/compressed.npz");
  const Floats ramp{0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140};
  CHECK(archive.read(0) == ramp);
  CHECK(archive.read(1) == ramp);
}

TEST_CASE("a full disk is reported") { CHECK_REFUSED(write_npy("/dev/full", {.shape = {0}}), "No space left"); }

}  // namespace
}  // namespace sg
