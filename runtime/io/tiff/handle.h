#pragma once

#include <tiffio.h>

#include <array>
#include <memory>
#include <string>

namespace sg::tiff {

/// An open TIFF file, which keeps libtiff's first error instead of printing it.
class Handle {
 public:
  Handle(const char* path, const char* mode) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    const auto keep = [](TIFF*, void* first, const char*, const char* format, va_list arguments) {
      std::array<char, 256> text{};
      std::vsnprintf(text.data(), text.size(), format, arguments);
      if (auto& kept = *static_cast<std::string*>(first); kept.empty()) kept = text.data();
      return 1;
    };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep, &error);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    tiff_ = TIFFOpenExt(path, mode, options.get());
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (tiff_ != nullptr) TIFFClose(tiff_);
  }

  /// Null if the file did not open.
  [[nodiscard]] TIFF* get() const { return tiff_; }

  template <class Value>
  [[nodiscard]] Value field(std::uint32_t tag, Value otherwise = {}) const {
    TIFFGetField(tiff_, tag, &otherwise);
    return otherwise;
  }

  std::string error;

 private:
  TIFF* tiff_ = nullptr;
};

}  // namespace sg::tiff
