#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace sg {

/// A private folder that is removed with this object. It is locked, so one that a killed process left can be told
/// from those in use.
class HiddenFolder {
 public:
  static constexpr std::string_view prefix = ".sg-partial-";

  /// Removes those that were left in `parent`, after `salvage` has seen each. Throws filesystem_error.
  HiddenFolder(const std::filesystem::path& parent, const std::function<void(const std::filesystem::path&)>& salvage);
  HiddenFolder(const HiddenFolder&) = delete;
  HiddenFolder& operator=(const HiddenFolder&) = delete;
  ~HiddenFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace sg
