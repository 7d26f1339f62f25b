#include "tests/commands/workplace.h"

namespace sgc::testing {
namespace {

namespace fs = std::filesystem;

/// Two signals of 8 samples, with 2 dots each.
struct Dots : Workplace {
  Dots() {
    fs::create_directories("images");
    fs::create_directories("masks");
    for (const std::string name : {"a.npy", "b.npy"}) {
      save("images/" + name, {8}, {0, 18, 4, 0, 22, 4, 0, 4});
      save("masks/" + name, {8}, {0, 1, 0, 0, 1, 0, 0, 0});
    }
    write("dots.sg",
          "\xEF\xBB\xBF// Dots \xE2\x86\x92 here.\r\nsymbol DOT: (x)  root 0.5;\r\n"
          "observe DOT ~ gaussian(on = 7, off = 4, sigma = 3);\r\n");
  }
  const std::string learn = "learn dots.sg --images images --mask DOT=masks ";
};

TEST_CASE_FIXTURE(Dots, "learn writes the same source with new numbers, a table and a learning curve") {
  const std::string out = done(learn + "-o out/new.sg");
  CHECK(list("out") == "new.learning.svg new.sg");
  CHECK(read("out/new.sg") ==
        "\xEF\xBB\xBF// Dots \xE2\x86\x92 here.\r\nsymbol DOT: (x)  root 0.25;\r\n"
        "observe DOT ~ gaussian(on = 20, off = 2, sigma = 2);\r\n");
  CHECK_MENTIONS(out, "iteration 2: log evidence -4.50");
  CHECK_MENTIONS(out, "   2  root of DOT                     0.5        0.25");
  done("learn dots.sg --images images -o unlabelled.sg");
  CHECK_MENTIONS(read("unlabelled.sg"), "root 0.25;");
  CHECK(done("learn dots.sg --images images --iterations 0 -o same.sg").find("root of") == std::string::npos);
}

TEST_CASE_FIXTURE(Dots, "changed imports and weights go beside the result, and other imports stay where they are") {
  write("lib/fixed.sg", "const half = 0.5;");
  write("lib/dot.sg",
        "import \"fixed.sg\"; symbol DOT: (x) root 0.5; observe DOT ~ histogram(bins = 2, range = (0, 12));");
  write("lib/between.sg", "import \"dot.sg\";");
  write("main.sg", "import \"lib/between.sg\" as p; import \"lib/fixed.sg\";");
  done("learn main.sg --images images --mask p.DOT=masks -o out/new.sg");
  CHECK(list("out") == "new.between.sg new.dot.sg new.learning.svg new.sg new.weights");
  CHECK(read("out/new.sg") == "import \"new.between.sg\" as p; import \"../lib/fixed.sg\";");
  CHECK(read("out/new.dot.sg") ==
        "import \"../lib/fixed.sg\"; symbol DOT: (x) root 0.25; "
        "observe DOT ~ histogram(bins = 2, range = (0, 12)) from \"new.weights\";");
  done("infer out/new.sg images/a.npy -o found");
  CHECK(load("found/p.DOT.npy")[1] > 0.7);

  done("learn out/new.sg --images images --iterations 1 -o again/more.sg");
  CHECK(read("again/more.weights") == read("out/new.weights"));
}

TEST_CASE_FIXTURE(Workplace, "a standard grammar that learning changes becomes a file") {
  done("sample std.curves --size 64x64 --seed 1 -o scene");
  write("mine.sg", "import std.curves;\n");
  done("learn mine.sg --images scene/images --mask INK=scene/masks/INK --iterations 1 -o new.sg");
  CHECK(read("new.sg") == "import \"new.curves.sg\";\n");
  done("check new.sg");
}

TEST_CASE_FIXTURE(Dots, "an interrupted run leaves an earlier result alone, and resumes") {
  const std::string unlabelled = "learn dots.sg --images images --tolerance 0 --iterations 3 -o ";
  done(unlabelled + "whole.sg");
  write("out/new.sg", "earlier");
  interrupted = [&] { return read("out/new.checkpoint").find("log_evidence") != std::string::npos; };
  CHECK(sgc(unlabelled + "out/new.sg").status == exit_interrupted);
  CHECK(list("out") == "new.checkpoint new.sg");
  CHECK(read("out/new.sg") == "earlier");
  const std::string checkpoint = read("out/new.checkpoint");

  interrupted = [] { return false; };
  CHECK(done(unlabelled + "out/new.sg").starts_with("Resuming after iteration 1"));
  CHECK(read("out/new.sg") == read("whole.sg"));
  CHECK(list("out") == "new.learning.svg new.sg");

  write("out/new.checkpoint", checkpoint);
  CHECK_MENTIONS(sgc(learn + "-o out/new.sg").err, "starting anew");
  write("out/new.checkpoint", checkpoint.substr(0, 30));
  CHECK_MENTIONS(refused(1, learn + "-o out/new.sg"), "--restart");
  done(learn + "--restart -o out/new.sg");
}

TEST_CASE_FIXTURE(Dots, "learn refuses bad input before training, and never replaces an input") {
  CHECK_MENTIONS(refused(1, learn + "-o dots.sg"), "the grammar being learned");
  CHECK_MENTIONS(refused(1, learn + "-o images"), ".sg file");
  CHECK_MENTIONS(refused(1, learn + "--memory 10 -o new.sg"), "memory limit");
  CHECK_MENTIONS(refused(2, "learn dots.sg -o new.sg"), "--images");
  write("labels.csv", "image,object,symbol,x\na.npy,1,DOT,1\na.npy,2,SPOT,4\n");
  const std::string unknown = refused(1, "learn dots.sg --images images --labels labels.csv -o new.sg");
  for (const char* part : {"labels.csv", "line 3", "SPOT"}) CHECK_MENTIONS(unknown, part);
  save("masks/a.npy", {7}, Floats(7));
  fs::remove("masks/b.npy");
  const std::string masks = refused(1, learn + "-o new.sg");
  for (const char* part : {"masks/a.npy", "b.npy"}) CHECK_MENTIONS(masks, part);
}

}  // namespace
}  // namespace sgc::testing
