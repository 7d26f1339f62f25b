#include "runtime/io/opencv/decode.h"

#include <opencv2/core.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>

#include "runtime/io/opencv/jpeg_check.h"
#include "runtime/support/error.h"

namespace {

std::vector<cv::Mat> read_pages(const char* path, bool upright) {
  std::vector<cv::Mat> pages;
  if (upright) {
    pages.push_back(cv::imread(path, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR));
  } else {
    cv::imreadmulti(path, pages, cv::IMREAD_UNCHANGED);
  }
  if (pages.empty() || pages[0].empty()) throw sg::Error("it is damaged, or not an image in a known format");
  // OpenCV stops at the first page that it cannot read, and reports success.
  if (!upright && pages.size() < cv::imcount(path, cv::IMREAD_UNCHANGED))
    throw sg::Error("page " + std::to_string(pages.size() + 1) + " is damaged");
  for (const cv::Mat& page : pages)
    if (page.size() != pages[0].size() || page.type() != pages[0].type())
      throw sg::Error("its pages differ in size or in type, so they are not a volume");
  return pages;
}

}  // namespace

extern "C" void sg_decode_image(const char* path, bool upright, const sg::ImageAllocator& allocate) try {
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  sg::require_whole_jpeg(path);
  const std::vector<cv::Mat> pages = read_pages(path, upright);
  const int channels = pages[0].channels();
  const bool colour = channels >= 3;
  const sg::ImageSink sink = allocate({.kind = colour ? sg::ImageLayout::Kind::Colour : sg::ImageLayout::Kind::Grey,
                                       .channels = channels,
                                       .size = {pages[0].cols, pages[0].rows, static_cast<int>(pages.size())}});
  cv::Mat stored;
  cv::Mat row;
  std::int64_t first = 0;
  for (int channel = 0; channel < channels; channel++)
    for (const cv::Mat& page : pages)
      for (int y = 0; y < page.rows; y++, first += page.cols) {
        cv::extractChannel(page.row(y), stored, colour && channel < 3 ? 2 - channel : channel);  // Blue is first.
        stored.convertTo(row, CV_32F);
        sink(first, {row.ptr<float>(), row.total()});
      }
} catch (const cv::Exception& error) {
  throw sg::Error("it is damaged or too large (OpenCV: " + error.err + ")");
}
