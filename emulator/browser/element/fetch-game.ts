import { InputError } from "../../board/errors.ts";
import { bundleFile } from "../../firmware/loading/bundle-firmware.ts";
import { checkTotalSize } from "../../formats/folder-entries.ts";
import { type PageGame, readPage } from "../page/read-page.ts";
import { bytesOf, isCartSource } from "../ui/files.ts";

/** The pause before each further try. */
const RETRY_AFTER_MS = [500, 1500];
const STALL_MS = 30_000;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];

export interface DownloadProgress {
  name: string;
  /** How much has come, 0 to 1, if the server says how much there is. */
  share?: number;
}

/** A fault of the network's or the server's that may be gone in a moment. */
class PassingFault extends InputError {}

/** Fetches a `.bin`, a zip or a built page. */
export async function fetchGame(
  url: URL,
  signal: AbortSignal,
  onProgress: (progress: DownloadProgress) => void,
): Promise<PageGame> {
  const name = nameOf(url);
  if (isCartSource(name)) {
    throw new InputError(`${name} is a cart's source. Run gbmeta build on it, and give the page that it makes.`);
  }
  const blob = await retrying(signal, () => download(url, name, signal, onProgress));
  if (!blob.type.startsWith("text/html") && !/\.html?$/i.test(name)) {
    return { bundle: bundleFile(name, await bytesOf(blob)) };
  }
  const game = await readPage(new DOMParser().parseFromString(await blob.text(), "text/html")).catch(() => {
    throw new InputError(`The game in ${name} is cut short or damaged. Build and upload it again.`);
  });
  if (!game) throw new InputError(`${name} is a web page with no game in it. Give one that gbmeta build made.`);
  return game;
}

function nameOf({ pathname }: URL): string {
  const name = pathname.slice(pathname.lastIndexOf("/") + 1);
  try {
    return decodeURIComponent(name).slice(0, 255);
  } catch {
    // A % that escapes nothing, as in "100%.bin", stands for itself.
    return name.slice(0, 255);
  }
}

async function retrying(signal: AbortSignal, attempt: () => Promise<Blob>): Promise<Blob> {
  for (const pauseMs of RETRY_AFTER_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof PassingFault)) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
    signal.throwIfAborted();
  }
  return attempt();
}

async function download(
  url: URL,
  name: string,
  signal: AbortSignal,
  onProgress: (progress: DownloadProgress) => void,
): Promise<Blob> {
  const stall = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const advance = (share?: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => stall.abort(), STALL_MS);
    onProgress({ name, share });
  };
  const fail = (problem: string) => (): never => {
    if (!stall.signal.aborted) throw new PassingFault(`Cannot fetch ${name}: ${problem}.`);
    throw new InputError(`Cannot fetch ${name}: the server sent nothing for ${STALL_MS / 1000} s.`);
  };
  try {
    advance();
    const response = await fetch(url, { signal: AbortSignal.any([signal, stall.signal]) }).catch(
      fail(whyNoAnswer(url)),
    );
    const { status, headers } = response;
    if (!response.ok) {
      const Fault = PASSING_STATUSES.includes(status) ? PassingFault : InputError;
      throw new Fault(`Cannot fetch ${name}: the server answered ${status}.`);
    }
    const expected = Number(headers.get("content-length"));
    const reader = response.body?.getReader();
    const chunks: BlobPart[] = [];
    for (let size = 0; ; ) {
      const chunk = (await reader?.read().catch(fail("the download was cut short")))?.value;
      if (!chunk) return new Blob(chunks, { type: headers.get("content-type") ?? "" });
      chunks.push(chunk);
      size += chunk.length;
      checkTotalSize(name, [{ size }]);
      // A compressed answer outgrows its stated length.
      advance(size <= expected ? size / expected : undefined);
    }
  } finally {
    clearTimeout(timer);
    // Ends a download that is being given up.
    stall.abort();
  }
}

/** A browser does not tell a page which of these it was. */
function whyNoAnswer({ protocol, origin }: URL): string {
  if (protocol === "file:") return "a page cannot read files from the disk. Serve both over HTTP";
  return `the server is out of reach${origin === window.origin ? "" : ", or sends no CORS headers"}`;
}
