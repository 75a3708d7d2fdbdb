import { strFromU8 } from "fflate";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";
import { type Evidence, type Failure, hasFailed, IMAGE_KINDS, type ScenarioResult, tally } from "../results.ts";
import { STYLE } from "./html-style.ts";
import { startViewers } from "./html-viewer.ts";
import { escapeMarkup } from "./markup.ts";

/** Tells a report of ours from a page of the user's. */
export const REPORT_MARK: string = '<meta name="generator" content="gbmeta">';

const CAPTIONS = { expected: "Expected", actual: "Actual", diff: "Difference" };

/** One page with every image inside it, failures first. */
export function htmlReport(results: readonly ScenarioResult[]): string {
  const failed = results.filter(hasFailed);
  const passed = results.filter((result) => !hasFailed(result));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${REPORT_MARK}
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>gbmeta: ${tally(results)}</title>
<style>${STYLE}</style>
</head>
<body>
<header>
<h1>gbmeta <span>frame tests</span></h1>
<p>${tally(results)}</p>
<div class="meter"><i class="passed" style="flex:${passed.length}"></i><i class="failed" style="flex:${failed.length}"></i></div>
</header>
<main>
${failed.map(failedScenario).join("\n")}
${passed.length > 0 ? `<ul class="card">${passed.map(passedScenario).join("\n")}</ul>` : ""}
</main>
<script>(${startViewers})();</script>
</body>
</html>
`;
}

function failedScenario(result: ScenarioResult): string {
  const printed = `<h3>The game printed</h3><pre>${escapeMarkup(result.printed)}</pre>`;
  return `<details class="card" open>
<summary>${title(result)}</summary>
${result.failures.map(failure).join("\n")}
${warnings(result)}${result.printed && `<section>${printed}</section>`}
</details>`;
}

function passedScenario(result: ScenarioResult): string {
  return `<li><div>${title(result)}</div>${warnings(result)}</li>`;
}

function title(result: ScenarioResult): string {
  const verdict = hasFailed(result) ? "failed" : "passed";
  const name = `<h2>${escapeMarkup(result.name)}</h2>`;
  return `<b class="${verdict}">${verdict}</b>${name}<small>${result.durationMs.toFixed(0)} ms</small>`;
}

function warnings(result: ScenarioResult): string {
  return result.warnings.map((warning) => `<p class="warning">Warning: ${escapeMarkup(warning)}</p>`).join("");
}

function failure({ message, evidence }: Failure): string {
  const [heading, ...rest] = escapeMarkup(message).split("\n");
  const detail = rest.length > 0 ? `<pre>${rest.join("\n")}</pre>` : "";
  return `<section><h3>${heading}</h3>${detail}${evidence ? viewer(evidence) : ""}</section>`;
}

function viewer({ images, focus = { x: SCREEN_WIDTH / 2, y: SCREEN_HEIGHT / 2 } }: Evidence): string {
  const figures = IMAGE_KINDS.flatMap((kind) => {
    const png = images[kind];
    if (!png) return [];
    const source = `data:image/png;base64,${btoa(strFromU8(png, true))}`;
    return figure(CAPTIONS[kind], `<div><img class="${kind}" alt="${CAPTIONS[kind]}" src="${source}"></div>`);
  });
  const wipe = '<input class="wipe" type="range" value="50" aria-label="Slider between expected and actual">';
  const layers = '<div><img alt=""></div><div class="over"><img alt=""></div>';
  if (images.expected) figures.push(figure("Slider: expected on the left, actual on the right", layers, wipe));
  return `<div class="viewer" data-x="${focus.x}" data-y="${focus.y}">
<div class="panes">${figures.join("")}</div>
<div class="tools">
<label>Zoom <input class="zoom" type="range" min="0" max="4" value="0"> <span class="factor"></span></label>
<output></output>
</div>
</div>`;
}

function figure(caption: string, layers: string, control: string = ""): string {
  return `<figure><figcaption>${caption}</figcaption><div class="pane">${layers}</div>${control}</figure>`;
}
