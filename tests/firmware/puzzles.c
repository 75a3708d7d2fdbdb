// Three bugs that random play rarely meets, for the search to find. README.md lists them.
#include "demo.h"

// Short frames and few pictures keep a long search quick.
enum { FRAME_MS = 2, FRAMES_PER_PICTURE = 32 };
enum { SECRET_X = 117, SECRET_Y = 93 };

static const uint8_t CODE[] = {UP, UP, DOWN, DOWN, LEFT, RIGHT, LEFT, RIGHT, B, A};

int x, y;
uint8_t progress, presses;

#define CRASH(address) (*(volatile uint32_t *)(address) = 0)

__attribute__((noinline)) void cheat(void) { CRASH(0x30000000); }
__attribute__((noinline)) void dig(void) { CRASH(0x30000004); }
__attribute__((noinline)) void overflow(void) { CRASH(0x30000008); }

static void draw_row(uint16_t *pixels, int row) {
  uint32_t *pairs = (uint32_t *)pixels;
  for (int pair = 0; pair < WIDTH / 2; pair++) pairs[pair] = 0;
  if (row == y) pixels[x] = 0xffff;
}

static void play(uint8_t held, uint8_t pressed) {
  if (held & LEFT && x > 0) x--;
  if (held & RIGHT && x < WIDTH - 1) x++;
  if (held & UP && y > 0) y--;
  if (held & DOWN && y < HEIGHT - 1) y++;
  if (pressed) progress = pressed == CODE[progress] ? progress + 1 : 0;
  if (progress == sizeof CODE) cheat();
  if (pressed & A && x == SECRET_X && y == SECRET_Y) dig();
  if (pressed & B && ++presses == 0) overflow();
}

int main(void) {
  board_init();
  panel_init();
  x = 20;
  y = 20;
  for (uint32_t frame = 0, last = 0;; frame++) {
    uint32_t start = milliseconds;
    uint8_t held = read_buttons();
    play(held, held & ~last);
    last = held;
    if (frame % FRAMES_PER_PICTURE == 0) panel_draw(draw_row);
    sleep_until(start + FRAME_MS);
  }
}
