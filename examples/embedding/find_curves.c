// Finds a faint curve in a noisy 8-bit image through the C ABI, and prints the image and the curve side by side.
//
//   sgc compile std.curves -o out
//   cc find_curves.c -iquote out out/libcurves.a $(pkg-config --cflags --libs sg) -o find_curves
#include <stdio.h>
#include <stdlib.h>

#include "curves.h"

enum { width = 56, height = 20 };

static void check(sg_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", sg_error_message(error));
  sg_error_free(error);
  exit(EXIT_FAILURE);
}

static int curve_row(int x) { return 4 + x / 5; }

/// Grey 150 with a curve of grey 75, under noise with a deviation of about 25.
static void photograph(uint8_t pixels[height][width]) {
  uint32_t state = 1;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      int value = y == curve_row(x) ? 75 : 150;
      for (int i = 0; i < 3; i++) {
        state = state * 1664525U + 1013904223U;
        value += (int)(state >> 16) % 51 - 25;
      }
      pixels[y][x] = (uint8_t)value;
    }
}

int main(void) {
  uint8_t pixels[height][width];
  float ink[height][width];
  const int64_t shape[] = {height, width};
  photograph(pixels);

  sg_grammar* grammar;
  sg_engine* engine;
  sg_summary summary;
  check(curves_open(&grammar));
  check(sg_engine_create(grammar, &(sg_size){.width = width, .height = height}, NULL, &engine));
  check(sg_engine_infer(engine, &(sg_image){.values = {pixels, SG_UINT8, 2, shape, NULL}}, NULL, &summary));
  check(sg_engine_copy_marginal(engine, curves_INK, 0, &(sg_buffer){ink, SG_FLOAT32, 2, shape, NULL}));
  sg_engine_free(engine);
  sg_grammar_free(grammar);

  int found = 0;
  int wrong = 0;
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) putchar(pixels[y][x] < 125 ? '#' : '.');
    putchar(' ');
    for (int x = 0; x < width; x++) {
      const int on = ink[y][x] > 0.5F;
      putchar(on ? '#' : '.');
      found += on && y == curve_row(x);
      wrong += on && y != curve_row(x);
    }
    putchar('\n');
  }
  printf("%d of the curve's %d pixels found and %d wrong, in %d sweeps\n", found, width, wrong, summary.sweeps);
  return found > width / 2 && wrong < found / 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
