// Does the things with its card and its time that a host can get wrong, each at a button. README.md lists them.
#include "card.c"

enum { FRAME_MS = 40, WORLD_SECTORS = 8, SAVE_BYTES = 330, SAVE_VALUE = 74, STAMP = 6, PAUSE_SECONDS = 35 };
enum { MENU = 64, HOME = 128 };

static uint32_t due, score, pass;
static uint8_t held;

static void print_line(const char *label, uint32_t value) {
  static char digits[10];
  for (int i = 0; i < 8; i++) digits[i] = "0123456789abcdef"[value >> (28 - 4 * i) & 15];
  digits[8] = '\n';
  print(label);
  print(digits);
}

static void draw_row(uint16_t *pixels, int y) {
  (void)y;
  pixels[0] = __builtin_bswap16(score + 1);
}

static uint8_t next_frame(void) {
  due += FRAME_MS;
  if (due < milliseconds) due = milliseconds;
  sleep_until(due);
  uint8_t before = held;
  held = read_buttons();
  return held & ~before;
}

// Leaves the file's first sector in the buffer. Gives false if there is no such file.
static bool open_file(const char *name) {
  unsigned cluster = find(folder, name)->cluster;
  if (cluster) read_sector(first_sector(cluster));
  return cluster;
}

// As the official library does: a blank save at the first start, and no play with another game's.
static void load_score(void) {
  static const char owner[] = "DEMO       ";
  if (!open_file("SAVE    SAV")) {
    unsigned cluster = allocate_cluster();
    clear_buffer();
    for (int i = 0; i < 4; i++) buffer.bytes[i] = ((volatile const char *)owner)[i];
    buffer.bytes[4] = 64;
    write_sector(first_sector(cluster));
    link(folder, "SAVE    SAV", ARCHIVE, cluster, SAVE_BYTES);
    open_file("SAVE    SAV");
  }
  score = buffer.bytes[SAVE_VALUE];
  print_line("score ", score);
}

static void save_score(void) {
  open_file("SAVE    SAV");
  buffer.bytes[10] = 0x80;
  buffer.bytes[SAVE_VALUE] = ++score;
  write_sector(buffered_sector);
  print_line("score ", score);
}

// As the official library does with a picture that it has converted.
static void stamp_picture(void) {
  if (!open_file("HERO    BMP")) return print("no hero\n");
  print_line("hero ", buffer.bytes[0] << 8 | buffer.bytes[STAMP]);
  buffer.bytes[STAMP] = 0xa1;
  write_sector(buffered_sector);
}

static void rewrite_world(void) {
  if (open_file("WORLD   DAT")) pass = buffer.links[0] | buffer.links[1] << 16;
  pass++;
  unsigned cluster = find(folder, "WORLD   DAT")->cluster;
  if (cluster == 0) cluster = allocate_cluster();
  for (unsigned sector = 0; sector < WORLD_SECTORS; sector++) {
    for (unsigned i = 0; i < SECTOR_BYTES / 2; i++) buffer.links[i] = i % 2 ? pass >> 16 : pass;
    write_sector(first_sector(cluster) + sector);
    next_frame();
  }
  link(folder, "WORLD   DAT", ARCHIVE, cluster, WORLD_SECTORS * SECTOR_BYTES);
  print_line("world ", pass);
}

static void make_slots(void) {
  if (find(folder, "SLOTS      ")->cluster) return print("slots found\n");
  unsigned cluster = allocate_cluster();
  clear_buffer();
  write_sector(first_sector(cluster));
  link(folder, "SLOTS      ", FOLDER, cluster, 0);
  print("slots made\n");
}

static void poke_big_file(void) {
  if (!open_file("BIG     DAT")) return;
  buffer.bytes[0]++;
  write_sector(buffered_sector);
}

// The sound's 20,000 interrupts a second would be most of a test's time, so they run only for a chore that beeps.
static void set_sound_timer(bool runs) { TC5_CTRLA = runs ? TC5_CTRLA | ENABLE : TC5_CTRLA & ~ENABLE; }

static void pause(bool prints) {
  for (unsigned second = 0; second < PAUSE_SECONDS; second++) {
    if (prints) print(".");
    else beeping = second % 4 == 0;
    sleep_until(milliseconds + 1000);
  }
  beeping = false;
}

int main(void) {
  board_init();
  set_sound_timer(false);
  read_buttons();
  panel_init();
  card_mount();
  held = read_buttons();
  load_score();
  stamp_picture();
  panel_draw(draw_row);
  // With Home held through its start it has no loop: it has drawn, and rests.
  while (held & HOME) sleep_until(milliseconds + 1000);
  for (;;) {
    uint8_t pressed = next_frame();
    if (pressed & (DOWN | RIGHT)) set_sound_timer(true);
    beeping = pressed & DOWN;
    while (pressed & DOWN) sleep_until(milliseconds + 1000);
    if (pressed & (LEFT | RIGHT)) pause(pressed & LEFT);
    if (pressed & A) save_score();
    if (pressed & A) panel_draw(draw_row);
    if (pressed & MENU) make_slots();
    if (held & UP) poke_big_file();
    while (held & B) rewrite_world();
  }
}
