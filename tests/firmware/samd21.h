// The registers of the SAMD21 that the demo uses, under their datasheet names.
#pragma once
#include <stdint.h>

#define REG8(address) (*(volatile uint8_t *)(address))
#define REG16(address) (*(volatile uint16_t *)(address))
#define REG32(address) (*(volatile uint32_t *)(address))

#define PM_APBCMASK REG32(0x40000420)
#define PM_RCAUSE REG8(0x40000438)
#define GCLK_CLKCTRL REG16(0x40000c02)

// A pin is its number in port A, or 32 more in port B.
#define PORT_DIRSET(pin) REG32(0x41004408 + (pin) / 32 * 0x80)
#define PORT_OUTCLR(pin) REG32(0x41004414 + (pin) / 32 * 0x80)
#define PORT_OUTSET(pin) REG32(0x41004418 + (pin) / 32 * 0x80)

#define DMAC_CTRL REG16(0x41004800)
#define DMAC_BASEADDR REG32(0x41004834)
#define DMAC_WRBADDR REG32(0x41004838)
#define DMAC_CHID REG8(0x4100483f)
#define DMAC_CHCTRLA REG8(0x41004840)
#define DMAC_CHCTRLB REG32(0x41004844)
#define DMAC_CHINTENSET REG8(0x4100484d)
#define DMAC_CHINTFLAG REG8(0x4100484e)

#define SERCOM_CTRLA(n) REG32(0x42000800 + (n) * 0x400)
#define SERCOM_CTRLB(n) REG32(0x42000804 + (n) * 0x400)
#define SERCOM_BAUD(n) REG16(0x4200080c + (n) * 0x400)
#define SERCOM_INTFLAG(n) REG8(0x42000818 + (n) * 0x400)
#define SERCOM_DATA(n) REG16(0x42000828 + (n) * 0x400)

#define TC5_CTRLA REG16(0x42003400)
#define TC5_INTENSET REG8(0x4200340d)
#define TC5_INTFLAG REG8(0x4200340e)
#define TC5_CC0 REG16(0x42003418)
#define DAC_CTRLA REG8(0x42004800)
#define DAC_DATA REG16(0x42004808)

#define SYST_CSR REG32(0xe000e010)
#define SYST_RVR REG32(0xe000e014)
#define SYST_CVR REG32(0xe000e018)
#define NVIC_ISER REG32(0xe000e100)
#define NVIC_IPR(irq) REG32(0xe000e400 + (irq) / 4 * 4)

enum { SWRST = 1, ENABLE = 2, RCAUSE_SYST = 0x40, CLKEN = 0x4000 };
enum { DRE = 1, TXC = 2, RXC = 4, TXEN = 1 << 16, RXEN = 1 << 17 };
enum { VALID = 1, BLOCKACT_BOTH = 3 << 3, SRCINC = 1 << 10, DSTINC = 1 << 11 };
enum { TRIGSRC_SPI_RX = 9 << 8, TRIGSRC_SPI_TX = 10 << 8, TRIGACT_BEAT = 2 << 22, CMD_RESUME = 2 << 24 };
enum { TCMPL = 2, SUSP = 4, MC0 = 0x10 };
enum { DMAC_IRQ = 6, TC5_IRQ = 20 };

// An address that increments is given as the end of its buffer.
typedef struct __attribute__((aligned(16))) {
  uint16_t btctrl, btcnt;
  const volatile void *srcaddr, *dstaddr, *descaddr;
} DmaDescriptor;

#define DISABLE_INTERRUPTS() __asm__ volatile("cpsid i" ::: "memory")
#define ENABLE_INTERRUPTS() __asm__ volatile("cpsie i" ::: "memory")
#define MEMORY_BARRIER() __asm__ volatile("dmb" ::: "memory")
