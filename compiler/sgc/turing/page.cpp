#include "compiler/sgc/turing/page.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/io/image_file.h"
#include "runtime/io/pictures/views.h"
#include "runtime/turing/json.h"

namespace sgc {
namespace {

using namespace sg::turing;

constexpr int largest_side = 2048;
constexpr std::array<std::string_view, 3> answer_names{"false", "true", "ambiguous"};

std::size_t test_of(const Preparation& preparation, const Json& request) {
  return request["test"].integer(0, static_cast<int>(preparation.tests().tests.size()) - 1);
}

http::Reply state_of(const Preparation& preparation, std::size_t index, int revision) {
  const TestSet& set = preparation.tests();
  const Test& test = set.tests[index];
  Wording wording(set.vocabulary, test.photo);
  Words history;
  for (const Entry& entry : test.entries) {
    history.push_back(fmt::format(R"({{"text":{},"answer":"{}"}})", json_text(wording.english(entry.question)),
                                  answer_names[static_cast<int>(entry.answer)]));
    wording.add(entry);
  }
  Words objects;
  for (const auto& [name, question] : wording.instances())
    objects.push_back(
        fmt::format(R"({{"name":{},"region":{},"attribute":{}}})", json_text(name), wording.edges(question.window),
                    json_text(question.attribute < 0 ? "" : set.vocabulary.attributes[question.attribute].name)));
  const std::optional<Entry> next = preparation.next(index);
  return {
      "application/json",
      fmt::format(
          R"({{"revision":{},"test":{},"tests":{},"name":{},"width":{},"height":{},"history":[{}],"objects":[{}],"question":{}}})",
          revision, index, set.tests.size(), json_text(test.photo.name), test.photo.width, test.photo.height,
          fmt::join(history, ","), fmt::join(objects, ","),
          next ? "{" + wording.members(next->question) + "}" : "null")};
}

/// A line with the width and the height, and then red, green, blue and alpha for each pixel. They are the values that
/// a respondent reads, whatever formats the browser knows.
http::Reply pixels_of(const Photo& photo) {
  sg::Image image = sg::read_image(photo.path);
  const auto [columns, rows, depth] = image.layout.size;
  const bool colour = image.layout.kind == sg::ImageLayout::Kind::Colour;
  if (!colour) {
    const sg::Picture grey = sg::brightness_of(image.view());
    image.values.assign(grey.pixels.begin(), grey.pixels.end());
  }
  float brightest = 0;
  for (const float value : image.values) brightest = std::max(brightest, value);
  const float gain = brightest > 255 || (brightest > 0 && brightest <= 1) ? 255 / brightest : 1;
  const int stride = (std::max(columns, rows) + largest_side - 1) / largest_side;
  std::string bytes = fmt::format("{} {}\n", (columns + stride - 1) / stride, (rows + stride - 1) / stride);
  for (std::int64_t y = 0; y < rows; y += stride) {
    for (int x = 0; x < columns; x += stride) {
      for (int channel = 0; channel < 3; channel++) {
        const float value = gain * image.channel(colour ? channel : 0)[(y * columns) + x];
        bytes += static_cast<char>(value > 0 ? static_cast<int>(std::min(value, 255.0F)) : 0);
      }
      bytes += '\xFF';
    }
  }
  return {"application/octet-stream", std::move(bytes)};
}

}  // namespace

http::Site preparation_site(Preparation& preparation) {
  http::Site site{.pages = preparation_pages()};
  const auto revision = std::make_shared<int>(0);
  // A second tab, or a request that comes twice, must not answer a question that it has not shown.
  const auto change = [&preparation, revision](const Json& request, const std::function<void(std::size_t)>& work) {
    const std::size_t test = test_of(preparation, request);
    if (request["revision"].integer(0, INT32_MAX) != *revision ||
        request["step"].integer(0, max_questions) != std::ssize(preparation.tests().tests[test].entries))
      throw sg::Error("this page was out of date, so nothing has changed");
    work(test);
    return state_of(preparation, test, ++*revision);
  };
  site.actions["/state"] = [&preparation, revision](const std::string& body) {
    const Json request = Json::parse(body);
    return state_of(preparation, request["test"] ? test_of(preparation, request) : preparation.first_open(), *revision);
  };
  site.actions["/answer"] = [&preparation, change](const std::string& body) {
    const Json request = Json::parse(body);
    const auto* const name = std::ranges::find(answer_names, request["answer"].word());
    if (name == answer_names.end()) request["answer"].fail("must be true, false or ambiguous");
    return change(request,
                  [&](std::size_t test) { preparation.answer(test, static_cast<Truth>(name - answer_names.begin())); });
  };
  site.actions["/undo"] = [&preparation, change](const std::string& body) {
    return change(Json::parse(body), [&](std::size_t test) { preparation.undo(test); });
  };
  site.actions["/photo"] = [&preparation](const std::string& body) {
    return pixels_of(preparation.tests().tests[test_of(preparation, Json::parse(body))].photo);
  };
  return site;
}

}  // namespace sgc
