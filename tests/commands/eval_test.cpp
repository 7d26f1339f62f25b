#include "tests/commands/workplace.h"

namespace sgc::testing {
namespace {

constexpr const char* score_curves = "eval std.curves --images s/images --mask INK=s/masks/INK";

TEST_CASE_FIXTURE(Workplace, "on its own scenes a grammar beats its data model, which is calibrated") {
  done("sample std.curves --size 96x96 --count 8 --seed 1 -o s");
  CHECK_MENTIONS(done(score_curves), "area under precision-recall");
  const auto score = [&](const std::string& what) { return number("scores/scores.json", "/masks/INK/" + what); };
  CHECK(score("grammar/average_precision") > score("no_context/average_precision") + 0.3);
  CHECK(score("no_context/roc_area") == Approx(0.8116).epsilon(0.015));  // Of two normals, 1.25 sigma apart.
  CHECK(score("no_context/calibration_error") < 0.002);
  CHECK_MENTIONS(read("scores/INK-masks-roc.svg"), "no context");
}

TEST_CASE_FIXTURE(Workplace, "objects are scored against labels") {
  write("g.sg",
        "symbol A: (x, y) root 0.002 box (9, 9); symbol B: (x, y); A -> <B at (3, 0)>;"
        "observe A ~ gaussian(2, 0, 1, channel = 0); observe B ~ gaussian(9, 0, 1, channel = 1);");
  done("sample g.sg --size 50x40 --count 6 -o s");
  done("eval g.sg --images s/images --labels s/labels.csv -o e");
  CHECK(number("e/scores.json", "/labels/A/grammar/average_precision") > 0.85);
  CHECK(number("e/scores.json", "/labels/A/no_context/average_precision") < 0.6);
  CHECK(number("e/scores.json", "/labels/B/grammar/median_error") < 0.1);
  done("eval g.sg --images s/images --labels s -o j");
  CHECK(json("j/scores.json", "/labels") == json("e/scores.json", "/labels"));
}

TEST_CASE_FIXTURE(Workplace, "eval writes nothing after bad input or Ctrl-C") {
  done("sample std.curves --size 32x32 --count 2 -o s");
  CHECK_MENTIONS(refused(exit_bad_usage, "eval std.curves --images s/images"), "ground truth");
  CHECK_MENTIONS(refused(exit_bad_usage, score_curves, {"--within", "-1"}), "a number from 0");
  CHECK_MENTIONS(refused(exit_bad_input, score_curves, {"--memory", "1k"}), "memory");
  CHECK_MENTIONS(refused(exit_bad_input, score_curves, {"--mask", "INC=s"}), "not a symbol");
  interrupted = [] { return true; };
  CHECK_MENTIONS(refused(exit_interrupted, score_curves), "Stopped");
}

TEST_CASE_FIXTURE(Workplace, "sample draws an image for each given mask") {
  write("masks/.keep", "");
  save("masks/a.npy", {1, 3}, {0, 1, 0});
  write("g.sg", "symbol A: (x, y) root 0.5; observe A ~ gaussian(10, 20, 0.001);");
  done("sample g.sg --mask A=masks -o s");
  CHECK(load("s/images/a.npy")[1] == Approx(10).epsilon(0.001));
  CHECK(load("s/images/a.npy")[2] == Approx(20).epsilon(0.001));
  CHECK_MENTIONS(refused(exit_bad_input, "sample std.curves --mask CURVE=masks -o t"), "attributes");
}

TEST_CASE_FIXTURE(Workplace, "std.cracks carries its weights, whatever lies in the current folder") {
  write("cracks.weights", "not these");
  Floats road(std::size_t{64} * 64);
  for (std::size_t i = 0; i < road.size(); i++)
    road[i] = static_cast<float>(120 + (i * i * 7919 % 1009 % 21)) - (i / 128 == 16 ? 30.0F : 0.0F);
  save("road.npy", {64, 64}, road);
  done("infer std.cracks road.npy -o out");
  CHECK(load("out/INK.npy")[(32 * 64) + 30] > 0.5);
  CHECK(load("out/INK.npy")[(10 * 64) + 30] < 0.05);
}

bool missing(const std::string& data) {
  if (std::filesystem::exists(data)) return false;
  MESSAGE("skipped: there is no ", data);
  return true;
}

TEST_CASE_FIXTURE(Workplace, "the curve grammars find real contours in noise") {
  const std::string data = SG_SOURCE_DIR "/../shared/data/contours/";
  if (missing(data)) return;
  for (const auto& [grammar, least] : {std::pair("std.curves", 0.72), std::pair("std.contours", 0.77)}) {
    done(std::string("eval ") + grammar, {"--images", data + "noisy", "--mask", "INK=" + data + "test"});
    CHECK(number("scores/scores.json", "/masks/INK/grammar/average_precision") > least);
  }
}

TEST_CASE_FIXTURE(Workplace, "std.cracks beats its data model on real roads") {
  const std::string data = SG_SOURCE_DIR "/../shared/data/cracks/";
  if (missing(data)) return;
  done("eval std.cracks", {"--images", data + "test", "--mask", "INK=" + data + "masks"});
  CHECK(number("scores/scores.json", "/masks/INK/grammar/best_f1") >
        number("scores/scores.json", "/masks/INK/no_context/best_f1") + 0.05);
}

#ifdef SG_MPIEXEC
/// On this machine alone, through shared memory.
int on_two_ranks(const std::string& line) {
  const std::string command = "'" SG_MPIEXEC
                              "' --allow-run-as-root --oversubscribe --bind-to none --host localhost:2 -n 2"
                              " --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo '" SGC_PROGRAM "' " +
                              line + " > out.txt 2> err.txt";
  return std::system(command.c_str());
}

TEST_CASE_FIXTURE(Workplace, "two ranks learn one rank's grammar") {
  done("sample std.curves --size 48x40 --count 7 -o s");
  const std::string learn = "learn std.curves --images s/images --iterations 8 -o ";
  done(learn + "alone.sg");
  REQUIRE(on_two_ranks(learn + "shared.sg") == 0);
  CHECK(read("shared.sg") == read("alone.sg"));
  CHECK(read("shared.learning.svg") == read("alone.learning.svg"));
}

TEST_CASE_FIXTURE(Workplace, "two ranks give one rank's results") {
  done("sample std.curves --size 48x40 --count 19 -o s");
  done(score_curves, {"-o", "one"});
  REQUIRE(on_two_ranks(score_curves + std::string(" -o two")) == 0);
  CHECK(json("two/scores.json", "/masks") == json("one/scores.json", "/masks"));
  CHECK(read("out.txt").find("19 images") == read("out.txt").rfind("19 images"));

  write("s/images/0003.npy", "damaged");
  CHECK(sgc("infer std.curves s/images -o alone").status == exit_bad_input);
  CHECK(on_two_ranks("infer std.curves s/images -o shared") != 0);
  CHECK_MENTIONS(read("err.txt"), "1 of 19 images failed");
  CHECK(list("shared") == list("alone"));
  CHECK(read("shared/0017/INK.npy") == read("alone/0017/INK.npy"));
}

TEST_CASE_FIXTURE(Workplace, "a failure on the second rank stops both, and names its image") {
  write("g.sg", "symbol A: (x) root 1; observe A ~ logit(0);");
  write("images/a.csv", "1\n2\n");
  write("images/b.csv", "1\n-inf\n");
  write("l.csv", "image,symbol,x\na,A,1\n");
  CHECK(on_two_ranks("eval g.sg --images images --labels l.csv") != 0);
  CHECK_MENTIONS(read("err.txt"), "error: images/b.csv: ");
  CHECK(!std::filesystem::exists("scores"));
}
#else
TEST_CASE("two ranks give one rank's results") { MESSAGE("skipped: this build has no Open MPI"); }
#endif

}  // namespace
}  // namespace sgc::testing
