// The parts of gifenc that we use; it ships no types. Its CommonJS file is the one that Node and bundlers read alike.
declare module "gifenc/dist/gifenc.js" {
  export type Palette = number[][];

  export interface Encoder {
    writeHeader(): void;
    writeFrame(
      indices: Uint8Array,
      width: number,
      height: number,
      options: { first: boolean; palette: Palette; delay: number },
    ): void;
    finish(): void;
    bytes(): Uint8Array<ArrayBuffer>;
    reset(): void;
  }

  const gifenc: {
    GIFEncoder(options: { auto: boolean }): Encoder;
    quantize(rgba: Uint8Array, maxColors: number, options: { format: "rgb565" | "rgb444" }): Palette;
    applyPalette(rgba: Uint8Array, palette: Palette): Uint8Array;
  };
  export default gifenc;
}
