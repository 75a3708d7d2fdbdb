import type { Spinner } from "yocto-spinner";

/** Gives nothing unless a person is watching the stream. */
export async function startSpinner(text: string, stream: NodeJS.WriteStream): Promise<Spinner | undefined> {
  if (!stream.isTTY || process.env.CI || process.env.TERM === "dumb") return undefined;
  const { default: createSpinner } = await import("yocto-spinner");
  return createSpinner({ text, stream, handleSignals: false }).start();
}
