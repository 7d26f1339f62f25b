#include "tests/bench/pedestrians/rival.h"

#include <algorithm>
#include <opencv2/objdetect.hpp>
#include <utility>

#include "runtime/data_models/weberized/duplicates.h"

namespace sg::bench {
namespace {

constexpr double least_score = -0.5;
/// A person's height and width, as shares of the 128 px window's height.
constexpr double height_share = 0.75;
constexpr double width_share = 0.3;
constexpr double most_overlap = 0.6;

/// OpenCV cuts off what lies outside the image, and a window is twice as tall as it is wide.
cv::Rect2d whole_window(const cv::Rect& cut) {
  const double height = std::max(cut.height, 2 * cut.width);
  return {cut.x > 0 ? cut.x : cut.width - (height / 2), cut.y > 0 ? cut.y : cut.height - height, height / 2, height};
}

/// With the same suppression as the grammar's.
std::vector<Object> best_of(const std::vector<cv::Rect>& windows, const std::vector<double>& scores, const Help& help) {
  std::vector<Proposal> proposals;
  std::vector<weberized::Footprint> boxes;
  for (int i = 0; i < std::ssize(windows); i++) {
    const cv::Rect2d window = whole_window(windows[i]);
    const cv::Point2d middle = (window.tl() + window.br()) / 2 - cv::Point2d(help.border, help.border);
    proposals.push_back({.score = scores[i]});
    if (height_share * window.height >= help.least_height)
      boxes.push_back(
          {i, {middle.x, middle.y}, {width_share * window.height, height_share * window.height}, most_overlap});
  }
  weberized::mark_duplicates(boxes, proposals);
  std::vector<Object> people;
  for (const weberized::Footprint& box : boxes)
    if (!proposals[box.proposal].duplicate)
      people.push_back({.position = {box.middle[0], box.middle[1], 0}, .box = box.size, .score = scores[box.proposal]});
  return people;
}

}  // namespace

Search opencv_search(const Image& image, int sizes, int threads, const Help& help) {
  const int channels = image.layout.kind == ImageLayout::Kind::Colour ? 3 : 1;
  cv::Mat bytes(image.layout.size[1], image.layout.size[0], CV_8UC(channels));
  for (int channel = 0; channel < channels; channel++)
    for (std::size_t i = channels - 1 - channel; const float value : image.view().channel(channel))
      bytes.data[std::exchange(i, i + channels)] = cv::saturate_cast<std::uint8_t>(value);
  cv::copyMakeBorder(bytes, bytes, help.border, help.border, help.border, help.border, cv::BORDER_REPLICATE);
  cv::HOGDescriptor detector;
  detector.setSVMDetector(cv::HOGDescriptor::getDefaultPeopleDetector());
  detector.nlevels = sizes;
  cv::setNumThreads(threads);
  return [=] {
    std::vector<cv::Rect> windows;
    std::vector<double> scores;
    detector.detectMultiScale(bytes, windows, scores, least_score, {8, 8}, {16, 16}, std::exp2(1.0 / 6), 0);
    return best_of(windows, scores, help);
  };
}

}  // namespace sg::bench
