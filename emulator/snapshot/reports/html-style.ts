/** The report's style sheet. A pane is twice the screen's size, so that every pixel is square at every zoom. */
export const STYLE: string = `
:root {
  color-scheme: light dark;
  --edge: 20px;
  --page: #f4f3ef; --card: #fff; --line: #dedbd3; --text: #1f2024; --faint: #66686f;
  --passed: #1a7f4b; --failed: #cf1f50; --warning: #8a5a00; --code: ui-monospace, Menlo, Consolas, monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #121317; --card: #1c1e24; --line: #30333c; --text: #e9e9ec; --faint: #9a9da8;
    --passed: #55cc8c; --failed: #ff6b8f; --warning: #f0bd5b;
  }
}
* { box-sizing: border-box; margin: 0; }
body {
  max-width: 1406px; margin: auto; padding: 32px 24px;
  background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; accent-color: var(--failed);
}
header { display: flex; flex-wrap: wrap; gap: 12px; align-items: baseline; justify-content: space-between; }
h1 { font-size: 26px; letter-spacing: -0.02em; }
h1 span, small, figcaption, .legend, .tools { color: var(--faint); font-weight: 400; }
h2 { flex: 1; font: 600 14px/1.5 var(--code); overflow-wrap: anywhere; }
h3 { font-size: 15px; font-weight: 500; overflow-wrap: anywhere; }
pre { margin-top: 8px; padding: 12px; border-radius: 6px; background: var(--page); font: 13px/1.5 var(--code); overflow-x: auto; }
code { font: 13px/1.5 var(--code); overflow-wrap: anywhere; }
a { color: inherit; text-underline-offset: 3px; }
.passed { color: var(--passed); }
.failed { color: var(--failed); }
.meter { display: flex; width: 100%; height: 6px; border-radius: 3px; overflow: hidden; }
.meter i { background: currentColor; }
.card { margin-top: 20px; padding: 0; border: 1px solid var(--line); border-radius: 10px; background: var(--card); list-style: none; }
summary, li > div { display: flex; gap: 12px; align-items: baseline; padding: 12px var(--edge); }
summary { cursor: pointer; }
b { width: 60px; font-size: 12px; letter-spacing: 0.06em; text-transform: uppercase; }
section, li + li { border-top: 1px solid var(--line); }
section { padding: 16px var(--edge); content-visibility: auto; contain-intrinsic-size: auto 400px; }
section header { flex-wrap: nowrap; }
section header a { color: var(--faint); font-size: 13px; }
.note, .warning, .links { padding: 0 var(--edge) 12px; overflow-wrap: anywhere; }
.warning { color: var(--warning); white-space: pre-wrap; }
.command { user-select: all; -webkit-user-select: all; }
.links { display: flex; flex-wrap: wrap; gap: 6px; max-height: 146px; overflow-y: auto; }
.links a { padding: 4px 8px; border-radius: 6px; background: var(--page); font-size: 13px; text-decoration: none; }
.links a:hover { color: var(--failed); }
nav small { white-space: nowrap; }
.legend { max-width: 80ch; margin-top: 8px; font-size: 13px; }
.legend i { display: inline-block; width: 10px; height: 10px; border-radius: 2px; }
.changed { background: rgb(255 0 96); }
.masked { margin-left: 12px; background: rgb(40 72 152); }
.viewer { --shape: 5 / 4; --zoom: 1; --left: 0%; --top: 0%; --wipe: 50%; }
.panes { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 8px; }
figure { width: 320px; max-width: 100%; }
figcaption { margin-bottom: 4px; font-size: 13px; }
.pane { position: relative; aspect-ratio: var(--shape); overflow: hidden; background: #000; outline: 1px solid var(--line); cursor: crosshair; }
.pane > div { position: absolute; inset: 0; }
.pane img { position: absolute; left: var(--left); top: var(--top); width: calc(var(--zoom) * 100%); image-rendering: pixelated; }
.pane > .over { clip-path: inset(0 0 0 var(--wipe)); }
.pane > .over::after { content: ""; position: absolute; inset: 0 auto 0 var(--wipe); width: 2px; background: var(--failed); }
.wipe { display: block; width: 100%; margin-top: 8px; }
.tools {
  position: sticky; bottom: 0; display: flex; flex-wrap: wrap; gap: 4px 24px; align-items: center;
  padding: 8px 0; background: var(--card); font-size: 13px;
}
.tools label { display: flex; gap: 8px; align-items: center; }
.factor { width: 3ch; }
output { color: var(--text); font-family: var(--code); white-space: pre-wrap; }
@media (width < 760px) {
  :root { --edge: 10px; }
  body { padding: 16px 6px; }
  .panes { gap: 8px; }
  figure { width: calc(50% - 4px); }
  figure:only-child { width: 320px; }
  summary { flex-wrap: wrap; }
}
`;
