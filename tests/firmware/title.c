// Like the official library, it shows a title after a power-on, with a frame loop of its own. Then it rests.
// With WITH_LOOP it first takes a turn of the game's loop, so that to rest is to freeze.
#include "demo.h"
#include "samd21.h"

enum { FRAME_MS = 40, TITLE_FRAMES = 5 };

static void next_frame(void) {
  sleep_until(milliseconds + FRAME_MS);
  read_buttons();
}

int main(void) {
  board_init();
  read_buttons();
  panel_init();
  read_buttons();
  if (!(PM_RCAUSE & RCAUSE_SYST)) {
    for (int frame = 0; frame < TITLE_FRAMES; frame++) next_frame();
  }
#ifdef WITH_LOOP
  next_frame();
#endif
  for (;;) sleep_until(milliseconds + 1000);
}
