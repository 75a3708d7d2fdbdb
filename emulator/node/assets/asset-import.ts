import type { AssetCode } from "./asset-code.ts";

/** What reading an asset tells its caller besides the result. */
export interface AssetContext {
  /** Every file that the build reads, or tries to. A reader adds those that its file refers to. */
  sources: Set<string>;
  /** Says what of the file is lost, in whole sentences. */
  warn(problem: string): void;
}

export interface AssetImport extends AssetContext {
  path: string;
  /** The folder of the file that imports it, if an attribute names another file. */
  importerFolder: string;
  /** What the cart wrote after `with`. */
  attributes: Record<string, string>;
  code: AssetCode;
}

/** The expression for each name that a file exports. */
export type AssetExports = Record<string, string>;

/** The attributes, which must all be among those that this kind of file takes. */
export function attributesOf<Name extends string>(
  { attributes }: AssetImport,
  kind: string,
  names: Name[],
): Partial<Record<Name, string>> {
  const stray = Object.keys(attributes).find((name) => !names.includes(name as Name));
  if (stray === undefined) return attributes as Partial<Record<Name, string>>;
  throw new Error(`${kind} takes ${new Intl.ListFormat("en-GB").format([...names, "warnings"])}, not "${stray}".`);
}
