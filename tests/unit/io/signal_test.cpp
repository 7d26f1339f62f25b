#include <cmath>

#include "runtime/io/csv.h"
#include "runtime/io/csv_signal.h"
#include "tests/support/scratch.h"

namespace sg {
namespace {

using namespace std::string_literals;
using Floats = std::vector<float>;

Floats samples(const std::string& text, const SignalOptions& options = {}) {
  const testing::Scratch scratch;
  return read_signal(scratch.write("signal.csv", text), options);
}

TEST_CASE("a signal is the same however a spreadsheet saves it") {
  for (const std::string& text : {
           "1.5\n-2\n3000\n"s,
           "\uFF11\uFF0E\uFF15\n-2\n3000\n"s,
           "day,value\n-,V\nMon,1.5\nTue,-2\nWed,3000\nMeasured indoors\n"s,
           "\xEF\xBB\xBF"
           "1.5\r\n-2\r\n3e3"s,
           "value\r1.5\r\r-2\r+3000\r\r"s,
           "Readings of May\n\nday,value\nMon, 1.5 \nTue,\"-2\"\n,\nWed,\"3,000.00\"\n"s,
           "sep=;\nTag;Wert\nMo;1,5\nDi;-2\nMi;3.000,00\n"s,
           "when\tvalue\n2024-01-01\t1.5\n2024-01-02\t\u22122\n2024-01-03\t3\u00A0000\n"s,
           "\xFF\xFE"
           "1\0.\0"
           "5\0\n\0-\0"
           "2\0\n\0"
           "3\0e\0"
           "3\0"s,
       }) {
    CAPTURE(text);
    CHECK(samples(text) == Floats{1.5, -2, 3000});
  }
}

TEST_CASE("one of several columns is chosen by heading or by number") {
  const std::string text = "Run 7\ntime,Volts\n0,5\n1,6\n";
  CHECK(samples("rate,100\n" + text, {.column = "Volts"}) == Floats{5, 6});
  CHECK_REFUSED(samples("rate,100\n" + text, {.column = "2"}), "if it is the heading, give it to --column");
  CHECK(samples(text, {.column = "volts"}) == Floats{5, 6});
  CHECK(samples(text, {.column = "2"}) == Floats{5, 6});
  CHECK(samples(text, {.column = "1"}) == Floats{0, 1});
  CHECK_REFUSED(samples(text), "columns 1 (time), 2 (Volts); choose one with --column");
  CHECK_REFUSED(samples(text, {.column = "amps"}), "no column is named 'amps'");
  CHECK_REFUSED(samples(text, {.column = "3"}), "no column is named '3'");
  CHECK(samples("town,2020\nA,5\n", {.column = "2020"}) == Floats{5});
}

TEST_CASE("missing samples keep their places") {
  const Floats values = samples("t,v\n0,\n1,4\n2,NA\n3\n4,5\n", {.column = "v"});
  REQUIRE(values.size() == 5);
  for (const int missing : {0, 2, 3}) CHECK(std::isnan(values[missing]));
  CHECK(values[4] == 5);
  CHECK(samples("nan\n1\n").size() == 2);
}

TEST_CASE("what could be read two ways is refused, and an option settles it") {
  CHECK_REFUSED(samples("a;1,234\nb;5\n"), "line 1: '1,234' could have decimals or thousands");
  CHECK(samples("a;1,234\nb;5\n", {.decimal = '.'}) == Floats{1234, 5});
  CHECK_REFUSED(samples("1,5\n2\n3,25\n"), "--decimal comma");
  CHECK(samples("1,5\n2\n3,25\n", {.decimal = ','}) == Floats{1.5, 2, 3.25});
  CHECK(samples("1.234\n5\n") == Floats{1.234F, 5});
}

TEST_CASE("a bad cell is reported with its line") {
  CHECK_REFUSED(samples("v\r\n1\r\n\r\noops\r\n2\r\n"), "line 4: 'oops' is not a number");
  for (const std::string first : {"1..5", "#DIV/0!", "12 V", "ca. 1.5"})
    CHECK_REFUSED(samples("v\n" + first + "\n2\n3\n"), "line 2: '");
  CHECK_REFUSED(samples("t,v\n0,oops\n1,2\n", {.column = "v"}), "line 2: 'oops' is not a number");
  CHECK_REFUSED(samples("just,words\n"), "no column of numbers");
  CHECK_REFUSED(samples("1\n\"2\n3\n"), "never closed");
  CHECK_REFUSED(samples("PK\3\4\0\0"s), "not a text file");
}

TEST_CASE("cells are quoted only where they need it") {
  CHECK(csv_row(std::vector<std::string>{"a", "", "b,\"c\""}) == "a,,\"b,\"\"c\"\"\"\n");
}

}  // namespace
}  // namespace sg
