@ Without call frame information or lines, like the C library that comes with Arduino's compiler.
  .syntax unified
  .thumb
  .text

  .global copy_bytes
  .type copy_bytes, %function
copy_bytes:
  movs r3, r0
  movs r0, r1
  movs r1, r3
  b memcpy  @ a tail call
  .size copy_bytes, . - copy_bytes

  .global memcpy
  .type memcpy, %function
memcpy:
  push {r4, r5, lr}
  sub sp, #8
  movs r3, #0
1:
  cmp r3, r2
  beq 2f
  ldrb r4, [r1, r3]
  strb r4, [r0, r3]
  adds r3, #1
  b 1b
2:
  add sp, #8
  pop {r4, r5, pc}
  .size memcpy, . - memcpy
