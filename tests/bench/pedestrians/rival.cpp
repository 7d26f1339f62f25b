#include "tests/bench/pedestrians/rival.h"

#include <algorithm>
#include <opencv2/objdetect.hpp>
#include <utility>

namespace sg::bench {
namespace {

constexpr double least_score = -0.5;
/// A person's height and width, as shares of the 128 px window's height.
constexpr double height_share = 0.8;
constexpr double width_share = 0.3;
constexpr double most_overlap = 0.6;  ///< Of the worse box.

std::vector<Object> best_of(const std::vector<cv::Rect>& windows, const std::vector<double>& scores) {
  std::vector<std::pair<double, cv::Rect2d>> boxes;
  for (std::size_t i = 0; i < windows.size(); i++) {
    const cv::Point2d size(width_share * windows[i].height, height_share * windows[i].height);
    const cv::Point2d middle = cv::Point2d(windows[i].tl() + windows[i].br()) / 2;
    boxes.emplace_back(scores[i], cv::Rect2d(middle - (size / 2), middle + (size / 2)));
  }
  std::ranges::sort(boxes, std::greater{}, [](const auto& each) { return each.first; });
  std::vector<cv::Rect2d> kept;
  std::vector<Object> people;
  for (const auto& [score, box] : boxes) {
    const auto covers = [&own = box](const cv::Rect2d& other) {
      return (own & other).area() > most_overlap * own.area();
    };
    if (std::ranges::any_of(kept, covers)) continue;
    kept.push_back(box);
    people.push_back({.position = {box.x + (box.width / 2), box.y + (box.height / 2), 0},
                      .box = {{box.width, box.height}},
                      .score = score});
  }
  return people;
}

}  // namespace

Search opencv_search(const Image& image, int sizes, int threads) {
  const int channels = image.layout.kind == ImageLayout::Kind::Colour ? 3 : 1;
  cv::Mat bytes(image.layout.size[1], image.layout.size[0], CV_8UC(channels));
  for (int channel = 0; channel < channels; channel++)
    for (std::size_t i = channels - 1 - channel; const float value : image.view().channel(channel))
      bytes.data[std::exchange(i, i + channels)] = cv::saturate_cast<std::uint8_t>(value);
  cv::HOGDescriptor detector;
  detector.setSVMDetector(cv::HOGDescriptor::getDefaultPeopleDetector());
  detector.nlevels = sizes;
  cv::setNumThreads(threads);
  return [=] {
    std::vector<cv::Rect> windows;
    std::vector<double> scores;
    detector.detectMultiScale(bytes, windows, scores, least_score, {8, 8}, {16, 16}, std::exp2(1.0 / 6), 0);
    return best_of(windows, scores);
  };
}

}  // namespace sg::bench
