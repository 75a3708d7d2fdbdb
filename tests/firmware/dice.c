// Shows random numbers, seeded as a sketch seeds them. README.md says why.
#include "demo.h"

static uint32_t state;
static uint16_t color;

static void randomSeed(uint32_t seed) { state = seed; }

static uint16_t next_random(void) {
  state = state * 1664525 + 1013904223;
  return state >> 16;
}

static void draw_row(uint16_t *pixels, int y) {
  for (int x = 0; x < WIDTH; x++) pixels[x] = (x ^ y) & 16 ? color : 0;
}

// As gb.begin() does, this ends by seeding from the clock, so the seed depends on how long the code before it took.
static void begin(void) {
  board_init();
  panel_init();
  randomSeed(milliseconds << 16 | SYST_CVR);
}

int main(void) {
  begin();
#ifdef TESTING
  randomSeed(1);
#endif
  for (;;) {
    sleep_until(milliseconds + 1);
    if (read_buttons() & A) color = next_random();
    panel_draw(draw_row);
  }
}
