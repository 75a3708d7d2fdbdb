// The official library has a null read of its own. An `Image` notes `gbptr->frameCount` in its `last_frame` as it is
// made, and global ones, `gb.display` among them, are made before `gbptr` is set. The value does not matter.

/** `frameCount` comes after the display and the sound, in every release. */
const LEAST_OFFSET = 0x80;
/** `strb` to byte 30 of an object, which is `last_frame`. */
const STORE_MASK = 0xffc0;
const STORE_LAST_FRAME = 0x7000 | (30 << 6);
const MAX_HALFWORDS_TO_STORE = 10;

/** Whether the load at `pc`, of `address`, is that one. It is known by its code, so it needs no symbols. */
export function isLibraryNullRead(halfwordAt: (address: number) => number, pc: number, address: number): boolean {
  const following = Array.from({ length: MAX_HALFWORDS_TO_STORE }, (_, index) => halfwordAt(pc + 2 + 2 * index));
  return address >= LEAST_OFFSET && following.some((opcode) => (opcode & STORE_MASK) === STORE_LAST_FRAME);
}
