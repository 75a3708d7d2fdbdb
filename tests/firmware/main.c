// README.md says what this shows and does.
#include "demo.h"

// The panel takes the high byte first.
#define COLOR(rgb565) __builtin_bswap16(rgb565)

enum { FRAME_MS = 40, DIGITS = 3, SQUARE_SIZE = 16, STEP = 2 };

static char count[DIGITS + 1];
static unsigned frame;
static int square_x, square_y;
static uint8_t held;

static void fill(uint16_t *pixels, int x, int width, uint16_t color) {
  while (width--) pixels[x++] = color;
}

// Each digit is 3x5, three bits to a row from the top, and is drawn four times as large.
static void draw_count(uint16_t *pixels, unsigned row) {
  static const uint16_t glyphs[] = {075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, 075757, 075717};
  for (int digit = 0; digit < DIGITS; digit++) {
    unsigned value = count[digit] - '0';
    unsigned bits = value < 10 ? glyphs[value] >> 3 * (4 - row) : 0;
    for (int column = 0; column < 3; column++) {
      if (bits & 4 >> column) fill(pixels, 8 + 16 * digit + 4 * column, 4, COLOR(0xffff));
    }
  }
}

static void draw_row(uint16_t *pixels, int y) {
  for (int x = 0; x < WIDTH; x += 16) fill(pixels, x, 16, (x ^ y) & 16 ? COLOR(0x0210) : COLOR(0x0108));
  if (y < 4) fill(pixels, 0, frame % 128, COLOR(0xfd42));
  if (y >= 8 && y < 28) draw_count(pixels, (y - 8) / 4);
  if (y >= 116 && y < 124) {
    for (int bit = 0; bit < 8; bit++) fill(pixels, 4 + 20 * bit, 12, held >> bit & 1 ? COLOR(0x8668) : COLOR(0x5268));
  }
  if (y >= square_y && y < square_y + SQUARE_SIZE) {
    fill(pixels, square_x, SQUARE_SIZE, held & B ? COLOR(0xd8e4) : COLOR(0xf720));
  }
}

static void move_square(void) {
  if (held & LEFT && square_x > 0) square_x -= STEP;
  if (held & RIGHT && square_x < WIDTH - SQUARE_SIZE) square_x += STEP;
  if (held & UP && square_y > 0) square_y -= STEP;
  if (held & DOWN && square_y < HEIGHT - SQUARE_SIZE) square_y += STEP;
}

static void print_count(void) {
  print("count ");
  print(count);
  print("\n");
}

static void count_up(void) {
  for (int digit = DIGITS - 1; digit >= 0 && ++count[digit] > '9'; digit--) count[digit] = '0';
  card_save(count, DIGITS);
  print_count();
}

// A bug on purpose, for `gbmeta fuzz` to find: B, down, B, with no other press between, stores to an odd address.
static void crash_on_secret(uint8_t pressed) {
  static uint32_t history;
  history = history << 8 | pressed;
  if ((history & 0xffffff) == (B << 16 | DOWN << 8 | B)) __asm__ volatile("str %0, [%0]" : : "l"(0x20000001));
}

int main(void) {
  square_x = (WIDTH - SQUARE_SIZE) / 2;
  square_y = (HEIGHT - SQUARE_SIZE) / 2;
  for (int digit = 0; digit < DIGITS; digit++) count[digit] = '0';
  board_init();
  panel_init();
  card_mount();
  card_load(count, DIGITS);
  print_count();
  for (uint32_t due = milliseconds + 1;; due += FRAME_MS) {
    sleep_until(due);
    uint8_t before = held;
    held = read_buttons();
    uint8_t pressed = held & ~before;
    frame++;
    if (pressed) crash_on_secret(pressed);
    if (pressed & A) count_up();
    beeping = held & A;
    move_square();
    panel_draw(draw_row);
    show_lights(held);
  }
}
