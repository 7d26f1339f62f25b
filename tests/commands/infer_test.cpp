#include <algorithm>
#include <cmath>

#include "runtime/io/image_file.h"
#include "tests/commands/workplace.h"

namespace sgc::testing {
namespace {

/// Lone bricks at even odds, so a log ratio L gives the marginal 1 / (1 + exp(-L)).
const char* const lone = "const gain = 1; symbol A: (x) root 0.5; observe A ~ logit(0, gain);";

void check_log_odds(const Floats& marginals, const Floats& expected) {
  REQUIRE(marginals.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); i++) CHECK(marginals[i] == Approx(1 / (1 + std::exp(-expected[i]))));
}

TEST_CASE_FIXTURE(Workplace, "infer matches the reference and writes every output") {
  const std::string reference = SG_SOURCE_DIR "/tests/data/reference/";
  done("infer --size 53x37 --tolerance 1e-6 -o out",
       {reference + "curves.sg", "--evidence", "INK=" + reference + "ink-evidence.npy"});
  CHECK(list("out") == "CURVE.npy CURVE.png INK.npy INK.png objects.json overlay.png summary.json");
  for (const std::string name : {"CURVE.npy", "INK.npy"}) {
    REQUIRE(shape("out/" + name) == shape(reference + name));
    CHECK(std::ranges::equal(load("out/" + name), load(reference + name),
                             [](float a, float b) { return std::abs(a - b) < 1e-4; }));
  }
  CHECK(json("out/summary.json", "/converged") == "true");
  CHECK(number("out/summary.json", "/residual") <= 1e-6);
  for (const char* key : {"/sweeps", "/compile_ms", "/evidence_ms", "/inference_ms"})
    CHECK(number("out/summary.json", key) > 0);
  CHECK(sg::read_image("out/INK.png").layout.size == std::array{53, 37, 1});
}

TEST_CASE_FIXTURE(Workplace, "a signal, its evidence and a setting combine") {
  write("lone.sg", lone);
  write("signal.csv", "t;v\n0;0,5\n1;-1\n2;\n");
  save("e.npy", {3}, {1, NAN, -2});
  done("infer lone.sg --set gain=2 --evidence A=e.npy signal.csv --column v -o out");
  check_log_odds(load("out/A.npy"), {2, -2, -2});
  CHECK(number("out/summary.json", "/log_evidence") ==
        Approx(std::log((1 + std::exp(2)) * std::pow(1 + std::exp(-2), 2) / 8)));
}

TEST_CASE_FIXTURE(Workplace, "spacing turns samples into the grammar's units") {
  write("coarse.sg", "symbol A: (x) step 4 root 0.5; observe A ~ logit(0);");
  save("a.npy", {3}, {-9, -9, 9});
  done("infer coarse.sg a.npy --spacing 4 -o out");
  check_log_odds(load("out/A.npy"), {-9, -9, 9});
  CHECK(number("out/objects.json", "/0/x") == Approx(8).epsilon(0.01));
}

TEST_CASE_FIXTURE(Workplace, "givens condition, and questions are answered") {
  write("pair.sg", "symbol A: (x) root 0.1; symbol B: (x); A -> <B at choice((1): 0.5, (2): 0.5) keep 0.8>;");
  const std::string out = done("infer pair.sg --size 3 -o out --given A(0) --given !A(1) --ask B(1) --ask B(1..2)");
  CHECK_MENTIONS(out, "P(B(1)) = 0.4");
  CHECK(json("out/summary.json", "/asked/1/question") == R"x("B(1..2)")x");
  CHECK(number("out/summary.json", "/asked/1/probability") == Approx(0.8).epsilon(1e-4));
  CHECK_MENTIONS(refused(1, "infer pair.sg --size 3 -o no --ask B(70)"), "B(70)");
  CHECK_MENTIONS(refused(1, "infer pair.sg --size 3 -o no --given C(1)"), "C");
  CHECK(!refused(1, "infer pair.sg --size 3 -o no --given B(0)").empty());
}

TEST_CASE_FIXTURE(Workplace, "evidence without the attributes' axes means at least one") {
  write("turned.sg", "symbol A: (x, t: angle(2)) root 0.5;");
  save("e.npy", {2}, {INFINITY, -INFINITY});
  done("infer turned.sg --size 2 --evidence A=e.npy -o out");
  const Floats marginals = load("out/A.npy");
  CHECK(marginals[0] == Approx(2.0 / 3).epsilon(1e-3));
  CHECK(marginals[1] == 0);
}

TEST_CASE_FIXTURE(Workplace, "a grammar without its data model runs on evidence, but not on an image") {
  write("sized.sg", R"(symbol A: (x, y, s: scale(2..4, per_octave = 1)) step s root 0.5;
                       observe A ~ hog(cells = (7, 7), cell = s / 12) from "faces.weights";)");
  CHECK_MENTIONS(sgc("check sized.sg").err, "warning");
  const Floats values{1, 2, 3};
  const std::span<const float> all = values;
  sg::write_npz("e.npz", std::vector<sg::ArrayPieces>{{"s0", {1, 2}, {all.first(2)}}, {"s1", {1, 1}, {all.last(1)}}});
  done("infer sized.sg --size 4x2 --evidence A=e.npz -o out");
  check_log_odds(sg::ArrayFile("out/A.npz").read(0), {1, 2});
  check_log_odds(sg::ArrayFile("out/A.npz").read(1), {3});
  save("image.npy", {1, 3}, values);
  CHECK_MENTIONS(refused(1, "infer sized.sg image.npy -o no"), "`hog` cannot run on an image without its weights");
}

TEST_CASE_FIXTURE(Workplace, "a grammar without positions needs no size") {
  write("hats.sg", "symbol HEAD: () root 0.5; symbol HAT: (kind: {cap, top}); HEAD -> <HAT(kind = top) keep 0.9>;");
  done("infer hats.sg -o out --given HEAD");
  CHECK(shape("out/HEAD.npy").empty());
  CHECK(load("out/HAT.npy")[1] == Approx(0.9));
  CHECK(json("out/objects.json", "/1/attributes") == R"({"kind":"top"})");
}

TEST_CASE_FIXTURE(Workplace, "a batch goes on past a bad image, and its images do not affect each other") {
  write("lone.sg", lone);
  write("in/notes.txt", "stray");
  write("in/a.CSV", "1\n2\n");
  save("in/a.npy", {2}, {3, 4});
  write("in/b.png", "not a picture");
  save("in/c.npy", {3}, {-1, 0, 1});
  const Outcome outcome = sgc("infer lone.sg in -o out");
  CHECK(outcome.status == exit_bad_input);
  CHECK_MENTIONS(outcome.err, "in/b.png");
  CHECK_MENTIONS(outcome.err, "1 of 4 images failed");
  CHECK(list("out") == "a.CSV a.npy c");
  check_log_odds(load("out/a.CSV/A.npy"), {1, 2});
  check_log_odds(load("out/a.npy/A.npy"), {3, 4});
  check_log_odds(load("out/c/A.npy"), {-1, 0, 1});

  write("evidence/notes.txt", "");
  save("evidence/a.npy", {2}, {1, 1});
  save("evidence/c.npy", {3}, {2, 2, 2});
  done("infer lone.sg in/a.npy in/c.npy --evidence A=evidence -o both");
  check_log_odds(load("both/c/A.npy"), {1, 2, 3});
  write("other/a.npy", "");
  CHECK_MENTIONS(refused(1, "infer lone.sg in/a.npy other/a.npy -o no"), "would share a folder");
}

TEST_CASE_FIXTURE(Workplace, "bad input has status 1, names the cause and leaves no output") {
  write("bad.sg", "symbol A: (x) root 7;");
  write("broken.png", "\x89PNG\r\n\x1A\n");
  write("empty/notes.txt", "");
  save("e.npy", {4, 3}, Floats(12));
  CHECK_MENTIONS(refused(1, "infer bad.sg --size 4 -o out"), "bad.sg:1:");
  CHECK_MENTIONS(refused(1, "infer std.curves broken.png -o out"), "broken.png");
  CHECK_MENTIONS(refused(1, "infer std.curves empty -o out"), "no images in empty");
  CHECK_MENTIONS(refused(1, "infer std.curves --size 4x3 --evidence INK=e.npy -o out"), "must be [3, 4]");
  CHECK_MENTIONS(refused(1, "infer std.curves --size 3x4 --evidence IMK=e.npy -o out"), "did you mean `INK`");
  CHECK_MENTIONS(refused(1, "infer std.curves --size 4000x4000 --memory 50M -o out"), "CURVE");
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  CHECK_MENTIONS(refused(1, "infer std.curves --size 4x4 --device cuda -o out"), "--device cpu");
  CHECK_MENTIONS(refused(1, "infer std.curves --size 4x4 -o bad.sg/out"), "is not a folder");
}

TEST_CASE_FIXTURE(Workplace, "the memory limit counts what the command holds besides the engine") {
  write("lone.sg", "symbol A: (x, y) root 1e-6;");
  CHECK_MENTIONS(refused(1, "infer lone.sg --size 4x4 --memory 20M -o out"), "the program with its input and results");
  const std::string run = "infer lone.sg --size 1000x1000 --memory 170M -o out";
  CHECK_MENTIONS(done(run + " --given A(1..2,1) --given A(3..4,1) --given A(5..6,1) --ask A(1..9,2)"), "tiles");
  CHECK(done(run).find("tiles") == std::string::npos);
}

TEST_CASE_FIXTURE(Workplace, "an input is never replaced by a result") {
  write("lone.sg", lone);
  save("A.npy", {1}, {5});
  CHECK_MENTIONS(refused(1, "infer lone.sg A.npy -o ."), "it is an input");
  CHECK(load("A.npy") == Floats{5});
}

TEST_CASE_FIXTURE(Workplace, "a run that stops early says so") {
  done("sample std.curves --size 60x40 -o in");
  CHECK_MENTIONS(sgc("infer std.curves in/images --max-sweeps 2 --tolerance 1e-9 -o out").err, "did not converge");
  CHECK(json("out/summary.json", "/converged") == "false");
}

TEST_CASE_FIXTURE(Workplace, "Ctrl-C at any moment leaves earlier results whole") {
  write("lone.sg", lone);
  done("infer lone.sg --size 2 -o out");
  const std::string files = list("out");
  int stops = 0;
  for (;; stops++) {
    interrupted = [left = stops]() mutable { return left-- <= 0; };
    if (sgc("infer lone.sg --size 3 -o out").status != exit_interrupted) break;
    CHECK(list("out") == files);
    CHECK(shape("out/A.npy") == sg::Shape{2});
  }
  CHECK(stops >= 3);
  CHECK(shape("out/A.npy") == sg::Shape{3});
}

}  // namespace
}  // namespace sgc::testing
