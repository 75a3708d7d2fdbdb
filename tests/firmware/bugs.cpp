// A bug for each chord of buttons. README.md lists them, and the tests find their lines by the comments.
extern "C" {
#include "demo.h"
#include "libraries/runtime.h"
}

#define APART __attribute__((noipa))

enum { MENU = 64, HOME = 128, FRAME_MS = 40 };

namespace world {
enum class Mode : uint8_t { Title, Playing = 200 };

struct Point {
  int16_t x, y;
};

struct Hero : Point {
  unsigned lives : 3;
  int luck : 7;
  union {
    float speed;
    uint32_t speed_bits;
  };
  char name[6];
  Hero *self;
  static int count;
};
int Hero::count;

class Enemy {
 public:
  virtual int attack() { return 1; }
};
}  // namespace world

const int LEVELS = 3;
world::Hero hero;
world::Mode mode;
int64_t score;
uint8_t level[2][16];
static unsigned frames;
world::Hero *volatile no_hero;
world::Enemy *volatile no_enemy;
volatile uint32_t sink;

APART void heal(world::Hero *patient) {
  patient->y = 3;  // null write
}

APART void fight() {
  sink = no_enemy->attack();  // null virtual call
}

APART void load_level(unsigned number) {
  memcpy(level, (const void *)(0x30000000 + 4 * number), sizeof level);  // wild memcpy
  mode = world::Mode::Playing;
}

static inline __attribute__((always_inline)) uint32_t word_at(const uint8_t *bytes) {
  return *(const volatile uint32_t *)bytes;  // unaligned read
}

APART void read_header(const uint8_t *bytes) {
  sink = word_at(bytes + 1);  // inlined call
}

APART void flood_fill(int x) {
  if (x >= 0) flood_fill(x + 1);  // runaway recursion
  sink = x;
}

APART void find_path() {  // stack into heap
  volatile uint8_t visited[8000];
  visited[0] = 1;
  sink = visited[0];
}

APART void *allocate(size_t size) {
  void *block = malloc(size);  // failed malloc
  sink = size;
  return block;
}

APART void enter_level(int number) {
  assert(number < LEVELS);  // failed assert
  sink = number;
}

APART void save_score() {
  save_set(SAVE_SLOTS, score);  // bad save slot
  sink = 0;
}

APART bool is_released(uint8_t buttons) { return buttons == 0; }

APART void wait_for_release(uint8_t buttons) {
  while (!is_released(buttons)) {}  // endless loop
}

static inline __attribute__((always_inline)) void think() {
  for (unsigned i = 0; i < 600000; i++) sink = i;  // slow function
}

APART void copy_level() {
  copy_bytes((const void *)0x30000000, level, sizeof level);  // tail call
  sink = 0;
}

APART void on_interrupt() {
  REG32(0x30000000) = 1;  // crash in a handler
}

extern "C" void pendsv_handler() { on_interrupt(); }

APART void interrupt_self() {
  REG32(0xe000ed04) = 1 << 28;
  while (sink != 12345) {}  // interrupted
}

static void draw_row(uint16_t *pixels, int y) {
  for (int x = 0; x < WIDTH; x++) pixels[x] = x < hero.x && y < hero.y ? 0xffff : 0;
}

APART void setup() {
  board_init();
  panel_init();
  hero.y = 20;
  hero.lives = 5;
  hero.luck = -9;
  hero.speed = 1.5f;
  memcpy(hero.name, "Ada", 4);
  hero.self = &hero;
  world::Hero::count = 1;
  score = -5000000000;
  level[1][2] = 7;
}

APART void loop() {
  static uint16_t presses;
  sleep_until(FRAME_MS * frames++);
  uint8_t buttons = read_buttons();
  if (buttons) presses++;
  hero.x = frames + presses;  // every frame
  switch (buttons) {
    case A: heal(no_hero); break;
    case B: fight(); break;
    case UP: load_level(1); break;
    case DOWN: read_header((const uint8_t *)&hero); break;
    case LEFT: flood_fill(0); break;
    case RIGHT: allocate(22000), find_path(); break;
    case MENU: allocate(40000); break;
    case HOME: enter_level(LEVELS); break;
    case A | B: save_score(); break;
    case A | UP: wait_for_release(buttons); break;
    case A | DOWN: think(); break;
    case A | LEFT: interrupt_self(); break;
    case A | RIGHT: copy_level(); break;
  }
  panel_draw(draw_row);
}

int main() {
  setup();
  for (;;) loop();
}
