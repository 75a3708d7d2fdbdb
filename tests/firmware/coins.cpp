// A tiny game with rules to state, and variables of every kind for expressions to read. README.md says more.
extern "C" {
#include "demo.h"
}

enum Mode { SPLASH, TITLE, PLAYING, WON, GAME_OVER };
enum class Facing : uint8_t { left, right };
enum { FRAME_MS = 40, SPLASH_FRAMES = 20, COIN_X = 60, GOAL_X = 120, TIME_LIMIT = 80, RING_FRAMES = 5 };

#ifdef SLOW
constexpr int SPEED = 1;
#else
constexpr int SPEED = 2;
#endif

struct Body {
  int16_t x, y;
};

struct Hero : Body {
  int8_t lives;
  Facing facing;
  bool moving : 1;
  int luck : 4;
};

struct Coin {
  Body at;
  bool taken;
  Coin *next;
};

// The official library's save file, with one integer block.
struct __attribute__((packed)) SaveFile {
  char owner[4];
  uint16_t blocks;
  uint32_t payload_bytes;
  uint8_t flags;
  int32_t value;
};

Mode mode;
Hero hero;
Coin coins[2];
Coin *target;
int score, best;
char player[8];
const char *message;
const uint16_t PRIZES[] = {10, 50};
uint32_t flags;
uint8_t grid[2][3];

namespace physics {
float gravity;
}

static int timer, ringing;

static void fill(uint16_t *pixels, int x, int width, uint16_t color) {
  while (width--) pixels[x++] = __builtin_bswap16(color);
}

static void draw_row(uint16_t *pixels, int y) {
  static const uint16_t skies[] = {0xffff, 0x0210, 0x4e7f, 0x07e0, 0xd8e4};
  fill(pixels, 0, WIDTH, skies[mode]);
  if (mode == SPLASH) return;
  if (y < 8) fill(pixels, 0, mode == TITLE ? best : score, 0xfd42);
  if (mode == TITLE || y < hero.y || y >= hero.y + 8) return;
  if (!coins[0].taken) fill(pixels, COIN_X, 8, 0xf720);
  fill(pixels, hero.x, 8, 0);
}

static void take_coin() {
  target->taken = true;
  target = target->next;
  score += PRIZES[score != 0];
  print("coin\n");
#ifndef SILENT
  ringing = RING_FRAMES;
  if (score <= best) return;
  best = score;
  static SaveFile file;
  for (int i = 0; i < 4; i++) file.owner[i] = "DEMO"[i];
  file.blocks = 1;
  file.flags = 0x80;
  file.value = best;
  card_save((const char *)&file, sizeof file);
#endif
}

static void play(uint8_t held) {
  hero.moving = held & RIGHT;
  if (hero.moving) hero.x += SPEED;
  if (target && hero.x >= target->at.x) take_coin();
  if (hero.x >= GOAL_X) mode = WON;
  else if (++timer == TIME_LIMIT) {
    hero.lives--;
    mode = GAME_OVER;
  }
}

static void set_up() {
  board_init();
  panel_init();
  card_mount();
  static SaveFile file;
  card_load((char *)&file, sizeof file);
  best = file.value;
  hero.y = 100;
  hero.lives = 1;
  hero.luck = -3;
  hero.facing = Facing::right;
  coins[0].at.x = COIN_X;
  coins[0].next = &coins[1];
  coins[1].at.x = WIDTH;
  target = coins;
  for (int i = 0; i < 3; i++) player[i] = "Ada"[i];
  message = "Go right";
  flags = 0x80000001;
  grid[1][2] = 7;
  physics::gravity = 0.1f;
#ifndef WITH_SPLASH
  mode = TITLE;
#endif
}

int main() {
  static int turns;
  set_up();
  uint8_t held = 0;
  for (uint32_t due = milliseconds + 1;; due += FRAME_MS) {
    sleep_until(due);
    uint8_t before = held;
    held = read_buttons();
    if (++turns > SPLASH_FRAMES && mode == SPLASH) mode = TITLE;
    if (mode == PLAYING) play(held);
    else if (mode == TITLE && held & ~before & A) mode = PLAYING;
    beeping = ringing > 0;
    if (ringing > 0) ringing--;
    panel_draw(draw_row);
  }
}
