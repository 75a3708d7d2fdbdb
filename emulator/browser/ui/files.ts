/** How long a browser may take to start saving a download. */
const DOWNLOAD_START_MS = 60_000;

/** A sandboxed frame cannot learn whether its page allows them. */
export const MAY_LACK_DOWNLOADS: boolean = window.origin === "null" && top !== self;

export function download(name: string, contents: Blob | Uint8Array): void {
  const href = URL.createObjectURL(
    contents instanceof Blob ? contents : new Blob([contents as BlobPart], { type: "application/octet-stream" }),
  );
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}

/** Opens the browser's file chooser. `use` is not called if the user cancels. */
export function chooseFiles(
  settings: Partial<Pick<HTMLInputElement, "accept" | "multiple" | "webkitdirectory">>,
  use: (files: File[]) => void,
): void {
  const input = Object.assign(document.createElement("input"), { type: "file" }, settings);
  input.onchange = () => input.files?.length && use([...input.files]);
  input.click();
}

export async function bytesOf(source: Blob | Response): Promise<Uint8Array> {
  return new Uint8Array(await source.arrayBuffer());
}

/** Only the command line can build one. */
export function isCartSource(name: string): boolean {
  return /\.[cm]?[jt]s$/i.test(name);
}
