const RIFF_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

/** The contents of a WAV file's first chunk of this name, as far as the file goes. */
export function findWavChunk(file: Uint8Array, name: string): Uint8Array | undefined {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const wanted = new DataView(new TextEncoder().encode(name).buffer).getUint32(0);
  for (let chunk = RIFF_HEADER_BYTES; chunk + CHUNK_HEADER_BYTES <= file.length; ) {
    const start = chunk + CHUNK_HEADER_BYTES;
    const size = view.getUint32(chunk + 4, true);
    if (view.getUint32(chunk) === wanted) return file.subarray(start, start + size);
    chunk = start + size + (size % 2);
  }
  return undefined;
}
