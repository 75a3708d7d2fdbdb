/** Files on an SD card. A path runs from the card's root, with `/` between its parts and none in front. */
export type CardFiles = ReadonlyMap<string, Uint8Array>;

/** Files to lay over a card: new contents, or null for a file that is gone. */
export type CardOverlay = ReadonlyMap<string, Uint8Array | null>;
