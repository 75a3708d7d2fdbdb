/** A script or a style sheet, bundled and minified by scripts/build/browser.ts, as text. */
declare module "*?inline" {
  const text: string;
  export default text;
}
