#pragma once
#include <stdbool.h>

#include "samd21.h"

enum { WIDTH = 160, HEIGHT = 128, SLICE_ROWS = 8 };
enum { DOWN = 1, LEFT = 2, RIGHT = 4, UP = 8, A = 16, B = 32 };
enum { LED_PIN = 13, CARD_CS = 27, BUTTONS_CS = 32 + 3, PANEL_CS = 32 + 22, PANEL_DC = 32 + 23 };
enum { UART = 0, SPI = 4 };
enum { SPI_24_MHZ = 0, SPI_12_MHZ = 1 };
enum { PANEL_CHANNEL, CARD_RX_CHANNEL, CARD_TX_CHANNEL, CHANNELS };

// board.c
extern volatile uint32_t milliseconds;
extern volatile bool beeping;
extern DmaDescriptor descriptors[CHANNELS];
void board_init(void);
void sleep_until(uint32_t time);
void set_pin(unsigned pin, bool high);
void spi_begin(unsigned chip_select, unsigned baud);
uint8_t spi_exchange(uint8_t byte);
uint8_t read_buttons(void);
void show_lights(uint8_t lit);
void print(const char *text);
void systick_handler(void);
void tc5_handler(void);

// panel.c
void panel_init(void);
void panel_draw(void (*draw_row)(uint16_t *pixels, int y));
void dmac_handler(void);

// card.c
void card_mount(void);
void card_load(char *text, unsigned length);
void card_save(const char *text, unsigned length);
