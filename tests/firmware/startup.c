#include "demo.h"

extern uint32_t bss_start[], bss_end[], stack_top[];
int main(void);
__attribute__((weak)) void pendsv_handler(void);

// There is no initialised data to copy: demo.ld refuses it.
void reset_handler(void) {
  for (volatile uint32_t *word = bss_start; word < bss_end; word++) *word = 0;
  main();
}

// As the official library does, this hands the fault to the bootloader's error(2).
static void hard_fault_handler(void) { ((void (*)(int))REG32(0x3fe8))(2); }

__attribute__((section(".vectors"), used)) static const void *const vectors[] = {
    stack_top,
    reset_handler,
    [3] = hard_fault_handler,
    [14] = pendsv_handler,
    [15] = systick_handler,
    [16 + DMAC_IRQ] = dmac_handler,
    [16 + TC5_IRQ] = tc5_handler,
};
