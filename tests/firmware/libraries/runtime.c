#include "runtime.h"

extern char bss_end[];
static char *heap_end;
static volatile int slots[SAVE_SLOTS];

__attribute__((noipa)) void *_sbrk(int increment) {
  char *start = heap_end ? heap_end : bss_end;
  if (start + increment > (char *)&start) return (void *)-1;
  heap_end = start + increment;
  return start;
}

// Nothing is ever freed.
void *malloc(size_t size) {
  void *block = _sbrk((size + 7) & ~7);
  return block == (void *)-1 ? NULL : block;
}

__attribute__((noipa, noreturn)) static void halt(void) {
  for (;;) {}
}

void __assert_func(const char *file, int line, const char *function, const char *test) {
  (void)file, (void)line, (void)function, (void)test;
  halt();
}

// As the official library does, this stops for good at a slot that does not exist.
void save_set(unsigned slot, int value) {
  if (slot >= SAVE_SLOTS) halt();
  slots[slot] = value;
}
