// Time, pins, the SPI bus, buttons, lights, sound and the serial port.
#include "demo.h"

enum { CYCLES_PER_MS = 48000, CYCLES_PER_SAMPLE = 2400, SAMPLES_PER_HALF_WAVE = 20 };

volatile uint32_t milliseconds;
volatile bool beeping;
DmaDescriptor descriptors[CHANNELS];
static DmaDescriptor write_back[CHANNELS];

void systick_handler(void) { milliseconds++; }

// 20,000 samples a second, 40 to a wave: 500 Hz.
void tc5_handler(void) {
  static unsigned phase;
  TC5_INTFLAG = MC0;
  if (++phase == 2 * SAMPLES_PER_HALF_WAVE) phase = 0;
  DAC_DATA = beeping && phase < SAMPLES_PER_HALF_WAVE ? 256 : 0;
}

void board_init(void) {
  static const uint8_t clocks[] = {0x14, 0x18, 0x1c, 0x21};  // SERCOM0, SERCOM4, TC5, DAC
  static const uint8_t outputs[] = {LED_PIN, CARD_CS, BUTTONS_CS, PANEL_CS, PANEL_DC};
  PM_APBCMASK |= 1 << 2 | 1 << 6 | 1 << 13 | 1 << 18;
  for (unsigned i = 0; i < sizeof clocks; i++) GCLK_CLKCTRL = CLKEN | clocks[i];
  for (unsigned i = 0; i < sizeof outputs; i++) {
    set_pin(outputs[i], outputs[i] != LED_PIN);
    PORT_DIRSET(outputs[i]) = 1u << outputs[i] % 32;
  }

  SYST_RVR = CYCLES_PER_MS - 1;
  SYST_CSR = 7;

  SERCOM_BAUD(UART) = 63019;  // 115,200 baud
  SERCOM_CTRLB(UART) = TXEN;
  SERCOM_CTRLA(UART) = 1 << 30 | 1 << 16 | 1 << 2 | ENABLE;  // low bit first, pad 2, internal clock

  DMAC_BASEADDR = (uint32_t)descriptors;
  DMAC_WRBADDR = (uint32_t)write_back;
  DMAC_CTRL = 0xf00 | ENABLE;

  DAC_CTRLA = ENABLE;
  TC5_CC0 = CYCLES_PER_SAMPLE - 1;
  TC5_INTENSET = MC0;
  TC5_CTRLA = 1 << 5 | ENABLE;  // match frequency

  // Sound is the more urgent, so it interrupts the DMA's handler.
  NVIC_IPR(DMAC_IRQ) = 0xc0u << DMAC_IRQ % 4 * 8;
  NVIC_ISER = 1 << DMAC_IRQ | 1 << TC5_IRQ;
}

void sleep_until(uint32_t time) {
  while (milliseconds < time) __asm__ volatile("wfi");
}

void set_pin(unsigned pin, bool high) {
  if (high) PORT_OUTSET(pin) = 1u << pin % 32;
  else PORT_OUTCLR(pin) = 1u << pin % 32;
}

// The reset also drops the bytes that a transmit-only transfer left behind.
void spi_begin(unsigned chip_select, unsigned baud) {
  SERCOM_CTRLA(SPI) = SWRST;
  while (SERCOM_CTRLA(SPI) & SWRST) {}
  SERCOM_BAUD(SPI) = baud;
  SERCOM_CTRLB(SPI) = RXEN;
  SERCOM_CTRLA(SPI) = 1 << 16 | 3 << 2 | ENABLE;  // pads 2 and 3, master
  set_pin(chip_select, false);
}

uint8_t spi_exchange(uint8_t byte) {
  SERCOM_DATA(SPI) = byte;
  while (!(SERCOM_INTFLAG(SPI) & RXC)) {}
  return SERCOM_DATA(SPI);
}

uint8_t read_buttons(void) {
  spi_begin(BUTTONS_CS, SPI_12_MHZ);
  uint8_t held = ~spi_exchange(0);
  set_pin(BUTTONS_CS, true);
  return held;
}

// In assembly, so that the pulse is as long at every level of optimisation.
#define PULSE(nops)                                                             \
  __asm__ volatile("str %0, [%1, #4]\n.rept " #nops "\nnop\n.endr\nstr %0, [%1]" \
                   :                                                            \
                   : "l"(1 << LED_PIN), "l"(&PORT_OUTCLR(LED_PIN)))

static void send_light_byte(uint8_t byte) {
  DISABLE_INTERRUPTS();
  for (unsigned bit = 0x80; bit; bit >>= 1) {
    if (byte & bit) PULSE(34);
    else PULSE(14);
  }
  ENABLE_INTERRUPTS();
}

// Light n is orange if bit n is set. They take green, red, blue.
void show_lights(uint8_t lit) {
  for (unsigned light = 0; light < 8; light++, lit >>= 1) {
    send_light_byte(lit & 1 ? 128 : 0);
    send_light_byte(lit & 1 ? 255 : 0);
    send_light_byte(0);
  }
}

void print(const char *text) {
  for (; *text; text++) {
    while (!(SERCOM_INTFLAG(UART) & DRE)) {}
    SERCOM_DATA(UART) = *text;
  }
}
