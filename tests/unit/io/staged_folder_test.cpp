#include "runtime/io/staged_folder.h"

#include "runtime/io/file.h"
#include "tests/support/scratch.h"

namespace sg {
namespace {

using testing::Scratch;

TEST_CASE("nothing appears until the commit") {
  const Scratch scratch;
  for (const bool commits : {false, true}) {
    {
      StagedFolder folder(scratch / "new/out/");
      write_text(folder.file("masks/a.txt"), "a");
      CHECK(!std::filesystem::exists(scratch / "new"));
      if (commits) folder.commit();
    }
    CHECK(scratch.list() == (commits ? "new" : ""));
  }
  CHECK(scratch.read("new/out/masks/a.txt") == "a");
}

TEST_CASE("a commit replaces earlier results and keeps other files") {
  const Scratch scratch;
  for (const char* name : {"out/result", "out/notes", "out/sub/notes"}) scratch.write(name, "old");
  {
    StagedFolder folder(scratch / "out");
    for (const char* name : {"result", "sub/result"}) write_text(folder.file(name), "new");
    CHECK(scratch.read("out/result") == "old");
    folder.commit();
  }
  CHECK(scratch.read("out/result") == "new");
  CHECK(scratch.list("out") == "notes result sub");
  CHECK(scratch.list("out/sub") == "notes result");
}

TEST_CASE("a commit that would destroy something changes nothing") {
  const Scratch scratch;
  for (const char* name : {"out/a", "out/input", "out/z", "out/folder/notes"}) scratch.write(name, "old");
  const auto commit_with = [&](const char* clash) {
    StagedFolder folder(scratch / "out");
    for (const char* name : {"a", clash, "z"}) write_text(folder.file(name), "new");
    folder.commit({scratch / "out/input"});
  };
  CHECK_REFUSED(commit_with("input"), "it is an input");
  CHECK_REFUSED(commit_with("folder"), "a folder has that name");
  for (const char* name : {"out/a", "out/input", "out/z"}) CHECK(scratch.read(name) == "old");
  CHECK_REFUSED(StagedFolder(scratch / "out/a/deeper"), "is not a folder");
}

}  // namespace
}  // namespace sg
