// Shows random numbers. It picks its seed and paces its frames in the ways that the official library does, since gbmeta
// finds those by their shape.
#include "demo.h"

#define APART __attribute__((noipa))

enum { MENU = 64, HOME = 128, HEAVY_FRAME_MS = 70 };

static uint32_t state;
static uint16_t color;

struct Pace {
  uint32_t next_frame_ms, frames, start_us;
  uint8_t frame_ms;
  bool is_idle;
};

APART static uint32_t millis(void) { return milliseconds; }
APART static uint32_t micros(void) { return milliseconds * 1000 + (SYST_RVR - SYST_CVR) / 64; }
APART static uint32_t noise(unsigned pin) { return SYST_CVR >> pin; }
APART static void set_seed(uint32_t seed) { state = seed; }

APART static void pick_seed(void) { set_seed(micros() * micros() ^ noise(1) * noise(2)); }

APART static bool start_frame(struct Pace *pace) {
  if (pace->next_frame_ms - millis() <= pace->frame_ms) return false;
  pace->next_frame_ms = millis() + pace->frame_ms;
  pace->frames++;
  pace->is_idle = false;
  pace->start_us = micros();
  return true;
}

static uint16_t next_random(void) {
  state = state * 1664525 + 1013904223;
  return state >> 16;
}

static void draw_row(uint16_t *pixels, int y) {
  for (int x = 0; x < WIDTH; x++) pixels[x] = (x ^ y) & 16 ? color : 0;
}

int main(void) {
  static struct Pace pace;
  board_init();
  panel_init();
  sleep_until(milliseconds + START_UP_MS);
  pick_seed();
  pace.frame_ms = 40;
  for (;;) {
    while (!start_frame(&pace)) sleep_until(milliseconds + 1);
    uint8_t held = read_buttons();
    if (held & A) color = next_random();
    if (held & MENU) set_seed(1);
    if (held & HOME) pick_seed();
    if (held & UP) pace.frame_ms = 100;
    if (held & B) sleep_until(pace.next_frame_ms - pace.frame_ms + HEAVY_FRAME_MS);
    else panel_draw(draw_row);
    // A slide show: for a second, a new colour every 100 ms, with no button read.
    for (int slide = 0; held & DOWN && slide < 10; slide++) {
      color = next_random();
      panel_draw(draw_row);
      sleep_until(milliseconds + 100);
    }
    pace.is_idle = true;
  }
}
