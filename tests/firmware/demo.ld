MEMORY {
  flash (rx) : ORIGIN = 0x4000, LENGTH = 240K
  ram (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}
ENTRY(reset_handler)
SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > flash
  .data : { *(.data*) } > ram
  .bss : { bss_start = .; *(.bss*) . = ALIGN(4); bss_end = .; } > ram
}
ASSERT(SIZEOF(.data) == 0, "startup.c does not copy initialised data")

/* The last word of RAM is the bootloader's. */
stack_top = ORIGIN(ram) + LENGTH(ram) - 4;
