// The little of a C library, and of the console's, that bugs.cpp needs.
#pragma once
#include <stddef.h>

#define assert(test) ((test) ? (void)0 : __assert_func(__FILE__, __LINE__, __func__, #test))

enum { SAVE_SLOTS = 8 };

__attribute__((noreturn)) void __assert_func(const char *file, int line, const char *function, const char *test);
void *malloc(size_t size);
void *memcpy(void *to, const void *from, size_t size);
void copy_bytes(const void *from, void *to, size_t size);
void save_set(unsigned slot, int value);
