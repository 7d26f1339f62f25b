#include "tests/bench/faces/rival.h"

#include <dlib/image_processing/frontal_face_detector.h>
#include <dlib/image_processing/shape_predictor.h>

namespace sg::bench {

Finder dlib_finder(bool doubled) {
  dlib::shape_predictor predictor;
  dlib::deserialize(DLIB_LANDMARKS) >> predictor;
  return [doubled, predictor = std::move(predictor), detector = dlib::get_frontal_face_detector()](
             std::span<const float> grey, int width, int height) mutable {
    dlib::array2d<unsigned char> image(height, width);
    std::copy(grey.begin(), grey.end(), image.begin());
    if (doubled) dlib::pyramid_up(image);
    const double shrink = (width - 1.0) / static_cast<double>(image.nc() - 1);
    std::vector<Parts> faces;
    for (const dlib::rectangle& box : detector(image)) {
      const dlib::full_object_detection shape = predictor(image, box);
      const auto mean = [&](std::initializer_list<int> points) {
        dlib::dpoint sum;
        for (const int point : points) sum += shape.part(point);
        sum *= shrink / static_cast<double>(points.size());
        return std::array{sum.x(), sum.y()};
      };
      faces.push_back({mean({36, 37, 38, 39, 40, 41}), mean({42, 43, 44, 45, 46, 47}), mean({30}), mean({48, 54})});
    }
    return faces;
  };
}

}  // namespace sg::bench
