#include <algorithm>
#include <cmath>

#include "runtime/io/ground_truth.h"
#include "tests/fuzz/targets/target.h"

namespace sg::fuzz {
namespace {

namespace fs = std::filesystem;

Seeds table_seeds() {
  Seeds seeds{
      "image,object,symbol,x,y,width,height,s,t,side,flip,n\na.npy,1,FACE,3,4,8,8,8,1,,,\na,1,EYE,2,2,,,,,left,1,-1\n",
      "\xEF\xBB\xBFLabels\r\n\r\nImage;Symbol;X;Y;attributes.side\r\n\"a.npy\";eye;1,5;2,5;right\r\nb;SCENE;;;\r\n",
      std::string("\xFF\xFEv\0\t\0w\0\n\0001\0\t\0002\0\n\0", 18),
      "sep=;\ntime;volts\n0;1.234,5\n1;NaN\n2;\"-3e2\"\n",
      R"([{"id": 1, "image": "a", "symbol": "FACE", "x": 3, "y": 4, "width": 8, "height": 8, "attributes": {"t": 2}},
          {"id": 2, "image": "a", "parent": 1, "symbol": "EYE", "x": 1, "y": "2", "attributes": {"side": "left"}}])",
      R"({"images": [{"id": 7, "file_name": "b.npy"}], "categories": [{"id": 1, "name": "FACE", "keypoints": ["EYE"]}],
          "annotations": [{"image_id": 7, "category_id": 1, "iscrowd": 0, "bbox": [0, 0, 8, 8], "keypoints": [2, 2, 2]}]})"};
  for (const std::string& table : project_files("examples", ".csv", 1 << 16)) seeds.push_back(table.substr(0, 200));
  return seeds;
}

void read_labels(const Model& model, const DatasetFiles& files) {
  const ParallelFor in_turn = [](std::size_t count, const auto& task) {
    for (std::size_t i = 0; i < count; i++) task(i);
  };
  for (const Dataset::Entry& entry : open_dataset(model, files, {}, in_turn).dataset.entries) {
    for (const Label& label : entry.labels) {
      require(std::ranges::all_of(label.position, [](double at) { return std::isfinite(at); }), "a label has a place");
      require(!planes_of(model, label).empty(), "a label has a plane");
    }
  }
}

}  // namespace

Target tables_target(const fs::path& folder) {
  const std::vector<fs::path> images{folder / "a.npy", folder / "b.npy"};
  const std::vector<float> values(64);
  for (const fs::path& image : images) write_image(image, {{.size = {8, 8, 1}}, values}, 2);
  return {table_seeds(), [folder, images, model = varied_model()](std::string_view bytes) {
            const bool json = bytes.starts_with('[') || bytes.starts_with('{');
            const fs::path path = written(folder / (json ? "input.json" : "input.csv"), bytes);
            if (!json) {
              for (const SignalOptions& signal : {SignalOptions{}, SignalOptions{"2", ','}, SignalOptions{"volts"}})
                accepts([&] { read_signal(path, signal); });
            }
            read_labels(*model, {.images = images, .labels = {path}});
          }};
}

}  // namespace sg::fuzz
