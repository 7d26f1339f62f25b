#include <optional>
#include <utility>

#include "runtime/io/tiff/entries.h"
#include "runtime/io/tiff/page.h"
#include "runtime/support/error.h"

namespace sg::tiff {
namespace {

/// How the stored rows and columns lie in the upright picture.
struct Orientation {
  explicit Orientation(int tag)
      : transposed(tag >= ORIENTATION_LEFTTOP),
        reversed{tag == ORIENTATION_TOPRIGHT || tag == ORIENTATION_BOTRIGHT || tag >= ORIENTATION_RIGHTBOT,
                 tag == ORIENTATION_BOTRIGHT || tag == ORIENTATION_BOTLEFT || tag == ORIENTATION_RIGHTTOP ||
                     tag == ORIENTATION_RIGHTBOT} {}
  bool transposed;
  std::array<bool, 2> reversed;  ///< By stored axis.
};

class Source final : public ImageSource {
 public:
  /// A mapped file would count as the program's memory.
  explicit Source(const char* path) : file_(path, "rm") {
    if (file_.get() == nullptr) damaged(file_);
    turn_ = Orientation(file_.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT));
    const Page first(file_);
    layout = first.layout();
    for (bool more = true; more; more = TIFFLastDirectory(file_.get()) == 0) {
      if (!pages_.empty() && TIFFReadDirectory(file_.get()) == 0) damaged(file_);
      const auto role = file_.field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
      if (!pages_.empty() && (role & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0) continue;
      const Page page(file_);
      if (page.layout().size != layout.size || page.layout().channels != layout.channels || page.bits() != first.bits())
        throw Error("its pages differ in size or in type, so they are not a volume");
      held_bytes = std::max(held_bytes, page.block_bytes());
      pages_.push_back(TIFFCurrentDirOffset(file_.get()));
    }
    layout.size[2] = static_cast<int>(pages_.size());
    if (turn_.transposed) std::swap(layout.size[0], layout.size[1]);
  }

  void read(const Area& area, std::span<float> values) override {
    for (int z = area.low[2]; z < area.high[2]; z++) {
      if (z != current_) {
        current_ = -1;
        if (TIFFSetSubDirectory(file_.get(), pages_[z]) == 0) damaged(file_);
        page_.emplace(file_);
        decoded_.reset();
        current_ = z;
      }
      read_page(area, values.subspan(area.index({area.low[0], area.low[1], z})));
    }
  }

 private:
  void read_page(const Area& area, std::span<float> values) {
    const Page& page = *page_;
    const Area::Point& block = page.block_size();
    Area stored{.high = {0, 0, 1}};
    Area blocks = stored;
    std::array<std::int64_t, 2> stride{};
    std::int64_t start = 0;  // Where the stored area's first pixel goes.
    for (const int axis : {0, 1}) {
      const int upright = turn_.transposed ? 1 - axis : axis;
      const bool reversed = turn_.reversed[axis];
      stored.low[axis] = reversed ? layout.size[upright] - area.high[upright] : area.low[upright];
      blocks.high[axis] = stored.high[axis] = stored.low[axis] + area.length(upright);
      blocks.low[axis] = stored.low[axis] / block[axis] * block[axis];
      stride[axis] = (upright == 0 ? 1 : area.length(0)) * std::int64_t{reversed ? -1 : 1};
      if (reversed) start -= stride[axis] * (area.length(upright) - 1);
    }
    const std::int64_t interleaved = layout.channels / page.layers();
    for (int layer = 0; layer < page.layers(); layer++)
      blocks.for_each_part(block, [&](const Area& whole) {
        decode(whole.low, layer);
        const Area part = whole & stored;
        part.for_each_row([&](const Area::Point& at) {
          page.convert(block_, at[1] - whole.low[1], at[0] - whole.low[0], part.length(0), row_);
          const std::int64_t first =
              start + ((at[0] - stored.low[0]) * stride[0]) + ((at[1] - stored.low[1]) * stride[1]);
          for (int channel = 0; channel < interleaved; channel++) {
            float* to = &values[((layer + channel) * area.count()) + first];
            for (int x = 0; x < part.length(0); x++) to[x * stride[0]] = row_[(x * interleaved) + channel];
          }
        });
      });
  }

  /// Keeps the last block, which may be the whole page.
  void decode(const Area::Point& corner, int layer) {
    if (std::exchange(decoded_, std::nullopt) != std::pair(corner, layer)) page_->decode(corner, layer, block_);
    decoded_ = {corner, layer};
  }

  Handle file_;
  Orientation turn_{ORIENTATION_TOPLEFT};
  std::vector<std::uint64_t> pages_;  ///< Where each lies in the file, without thumbnails and the levels of a pyramid.
  int current_ = -1;
  std::optional<Page> page_;
  std::optional<std::pair<Area::Point, int>> decoded_;
  std::vector<char> block_;
  std::vector<float> row_;
};

}  // namespace
}  // namespace sg::tiff

sg::ImageSource* sg_open_tiff(const char* path) { return new sg::tiff::Source(path); }
