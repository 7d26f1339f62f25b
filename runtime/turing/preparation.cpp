#include "runtime/turing/preparation.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "runtime/turing/json.h"

namespace sg::turing {
namespace {

/// Empty if there is none.
std::string contents_of(const std::filesystem::path& file) {
  std::error_code unreadable;
  return exists(file, unreadable) ? reading(file, [&] { return read_text(file); }) : "";
}

}  // namespace

Preparation::Preparation(const TrainedEngine& engine, const std::vector<Photo>& photos, std::uint64_t seed,
                         std::filesystem::path file)
    : engine_(engine),
      population_(engine.vocabulary, engine.scenes),
      file_(std::move(file)),
      set_{engine.vocabulary, seed, true},
      saved_(contents_of(file_)) {
  if (!saved_.empty()) set_ = read_tests(file_);
  if (!set_.by_person) throw FileError("go on with", file_, "its answers are from annotations; choose another file");
  if (set_.vocabulary.json != engine.vocabulary.json)
    throw FileError("go on with", file_, "it has another vocabulary than the engine");
  std::map<std::string, std::size_t> tests;
  for (std::size_t i = 0; i < set_.tests.size(); i++) tests[set_.tests[i].photo.name] = i;
  std::set<std::string> given;
  for (const Photo& photo : photos) {
    if (!given.insert(photo.name).second) throw Error(fmt::format("two images are named {}", shown(photo.name)));
    if (!tests.contains(photo.name)) {
      set_.tests.push_back({photo});
      continue;
    }
    Photo& known = set_.tests[tests[photo.name]].photo;
    std::error_code unreadable;
    const bool moved = !std::filesystem::exists(known.path, unreadable);
    if ((!moved && !std::filesystem::equivalent(known.path, photo.path, unreadable)) || known.width != photo.width ||
        known.height != photo.height)
      throw FileError("go on with", file_, fmt::format("its test of {} is about another image", shown(photo.name)));
    known.path = photo.path;
  }
  if (set_.tests.empty()) throw Error("there are no images");
  store(0, set_.tests[0].entries);  // A file that cannot be written shows before any work is done.
}

std::optional<Entry> Preparation::next(std::size_t test) const {
  Interview interview(population_, engine_.settings, seed_for(set_.seed, set_.tests.at(test).photo));
  for (const Entry& entry : set_.tests[test].entries) interview.add(entry);
  return interview.next();
}

std::size_t Preparation::first_open() const {
  std::size_t test = 0;
  while (test + 1 < set_.tests.size() && !next(test)) test++;
  return test;
}

void Preparation::answer(std::size_t test, Truth truth) {
  std::optional<Entry> entry = next(test);
  if (!entry) throw Error("this test has no question left");
  entry->answer = truth;
  std::vector<Entry> entries = set_.tests[test].entries;
  entries.push_back(*entry);
  store(test, std::move(entries));
}

void Preparation::undo(std::size_t test) {
  std::vector<Entry> entries = set_.tests.at(test).entries;
  if (entries.empty()) throw Error("there is no answer to undo");
  entries.pop_back();
  store(test, std::move(entries));
}

void Preparation::store(std::size_t test, std::vector<Entry> entries) {
  if (const std::string now = contents_of(file_); !now.empty() && now != saved_)
    throw FileError("write", file_, "something else has changed it; start again to go on from there");
  std::swap(set_.tests[test].entries, entries);
  try {
    write_tests(file_, set_);
  } catch (...) {
    std::swap(set_.tests[test].entries, entries);
    throw;
  }
  saved_ = contents_of(file_);
}

void refuse_to_replace_answers(const std::filesystem::path& file) {
  std::error_code unreadable;
  constexpr int opening_bytes = 4096;
  if (!is_regular_file(file, unreadable) ||
      read_bytes(file, opening_bytes).find("sg-turing-tests") == std::string::npos)
    return;
  if (read_tests(file).by_person) throw FileError("write", file, "it holds a person's answers; choose another file");
}

}  // namespace sg::turing
