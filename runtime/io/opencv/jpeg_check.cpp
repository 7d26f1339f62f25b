#include "runtime/io/opencv/jpeg_check.h"

#include <array>
#include <csetjmp>
#include <cstdio>
#include <memory>
#include <string>

// These need <cstdio> first, and this order.
#include <jpeglib.h>
//
#include <jerror.h>

#include "runtime/support/error.h"

namespace sg {
namespace {

struct Trouble : jpeg_error_mgr {
  std::jmp_buf escape;
};

[[noreturn]] void give_up(j_common_ptr state) { std::longjmp(static_cast<Trouble*>(state->err)->escape, 1); }

/// Other warnings, such as of spare bytes between markers, lose no pixels.
void on_message(j_common_ptr state, int /*level*/) {
  for (const int loss : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC})
    if (state->err->msg_code == loss) give_up(state);
}

/// At an eighth of the size and in one channel, which leaves little but reading the codes. An error jumps out of it.
void read_through(jpeg_decompress_struct& state, std::FILE* file) {
  jpeg_create_decompress(&state);
  jpeg_stdio_src(&state, file);
  jpeg_read_header(&state, TRUE);
  if (1.0 * state.image_width * state.image_height > 0x1p30) return;  // OpenCV refuses it.
  state.scale_denom = 8;
  if (state.jpeg_color_space == JCS_YCbCr) state.out_color_space = JCS_GRAYSCALE;
  jpeg_start_decompress(&state);
  JSAMPARRAY row = state.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&state), JPOOL_IMAGE,
                                           state.output_width * state.output_components, 1);
  while (state.output_scanline < state.output_height) jpeg_read_scanlines(&state, row, 1);
  jpeg_finish_decompress(&state);
}

}  // namespace

void require_whole_jpeg(const char* path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path, "rb"), std::fclose);
  if (!file || std::fgetc(file.get()) != 0xFF || std::fgetc(file.get()) != 0xD8) return;
  std::rewind(file.get());
  Trouble trouble{};
  jpeg_decompress_struct state{.err = jpeg_std_error(&trouble)};
  trouble.error_exit = give_up;
  trouble.emit_message = on_message;
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> freed(&state, jpeg_destroy_decompress);
  if (setjmp(trouble.escape) == 0) return read_through(state, file.get());
  std::array<char, JMSG_LENGTH_MAX> message{};
  trouble.format_message(reinterpret_cast<j_common_ptr>(&state), message.data());
  throw Error(std::string("it is damaged or cut short (libjpeg: ") + message.data() + ")");
}

}  // namespace sg
