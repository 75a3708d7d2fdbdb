// Slices go to the panel through a ring of two DMA descriptors: one is drawn while the other is sent.
#include "demo.h"

enum { SLPOUT = 0x11, DISPON = 0x29, CASET = 0x2a, RASET = 0x2b, RAMWR = 0x2c, MADCTL = 0x36, COLMOD = 0x3a };

static uint16_t slices[2][SLICE_ROWS][WIDTH];
static DmaDescriptor second_descriptor;
static volatile unsigned slices_queued;

// The parameter is sent high byte first.
static void command(uint8_t code, uint32_t parameter, unsigned bytes) {
  set_pin(PANEL_DC, false);
  spi_exchange(code);
  set_pin(PANEL_DC, true);
  while (bytes--) spi_exchange(parameter >> 8 * bytes);
}

void panel_init(void) {
  spi_begin(PANEL_CS, SPI_12_MHZ);
  if (!(PM_RCAUSE & RCAUSE_SYST)) {
    command(SLPOUT, 0, 0);
    sleep_until(milliseconds + 120);
  }
  command(MADCTL, 0x60, 1);
  command(COLMOD, 0x05, 1);
  command(DISPON, 0, 0);
  set_pin(PANEL_CS, true);

  DmaDescriptor *ring[] = {&descriptors[PANEL_CHANNEL], &second_descriptor};
  for (unsigned i = 0; i < 2; i++) {
    ring[i]->btctrl = VALID | BLOCKACT_BOTH | SRCINC;
    ring[i]->btcnt = sizeof slices[i];
    ring[i]->srcaddr = &slices[i] + 1;
    ring[i]->dstaddr = &SERCOM_DATA(SPI);
    ring[i]->descaddr = ring[1 - i];
  }
  DMAC_CHID = PANEL_CHANNEL;
  DMAC_CHCTRLB = TRIGSRC_SPI_TX | TRIGACT_BEAT;
  DMAC_CHINTENSET = SUSP;
}

static void start_slice(void) {
  if (DMAC_CHCTRLA & ENABLE) DMAC_CHCTRLB |= CMD_RESUME;
  else DMAC_CHCTRLA = ENABLE;
}

void dmac_handler(void) {
  DMAC_CHINTFLAG = TCMPL | SUSP;
  if (--slices_queued > 0) start_slice();
}

void panel_draw(void (*draw_row)(uint16_t *pixels, int y)) {
  spi_begin(PANEL_CS, SPI_24_MHZ);
  command(CASET, WIDTH - 1, 4);
  command(RASET, HEIGHT - 1, 4);
  command(RAMWR, 0, 0);
  DMAC_CHID = PANEL_CHANNEL;
  for (unsigned slice = 0; slice < HEIGHT / SLICE_ROWS; slice++) {
    while (slices_queued == 2) {}
    for (unsigned row = 0; row < SLICE_ROWS; row++) draw_row(slices[slice % 2][row], slice * SLICE_ROWS + row);
    DISABLE_INTERRUPTS();
    if (slices_queued++ == 0) start_slice();
    ENABLE_INTERRUPTS();
  }
  while (slices_queued > 0 || !(SERCOM_INTFLAG(SPI) & TXC)) {}
  set_pin(PANEL_CS, true);
}
