/** The registers and flags that instructions name, numbered as `Datapath` takes them. r0 to r12 come first. */
export const SP: number = 13;
export const LR: number = 14;
/** The next instruction. A jump that clears the Thumb bit leaves it odd, and the fetch faults. */
export const PC: number = 15;
/** The flags, each 0 or 1. */
export const N: number = 16;
export const Z: number = 17;
export const C: number = 18;
export const V: number = 19;
export const PRIMASK: number = 20;
