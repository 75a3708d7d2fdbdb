import { strFromU8 } from "fflate";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";
import { counted } from "../../board/wording.ts";
import { type Evidence, type Failure, hasFailed, IMAGE_KINDS, type ScenarioResult, tally } from "../results.ts";
import { STYLE } from "./html-style.ts";
import { startViewers } from "./html-viewer.ts";
import { escapeMarkup } from "./markup.ts";

/** Tells a report of ours from a page of the user's. */
export const REPORT_MARK: string = '<meta name="generator" content="gbmeta">';

const CAPTIONS = { expected: "Expected", actual: "Actual", diff: "Difference" };

/** One page with every image inside it, an index first and then the failures. */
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
${failed.length > 0 ? index(failed, passed.length) : ""}
${failed.map(failedScenario).join("\n")}
${passed.length > 0 ? `<ul class="card" id="passed">${passed.map(passedScenario).join("\n")}</ul>` : ""}
</main>
<script>(${startViewers})();</script>
</body>
</html>
`;
}

/** A link to each failed scenario, and to each of its failures. */
function index(failed: readonly ScenarioResult[], passedCount: number): string {
  const rows = failed.map(({ name, failures }, scenario) => {
    const links = failures.map(
      (each, at) =>
        `<a href="#${anchor(scenario, at)}" title="${escapeMarkup(headingOf(each))}">${labelOf(each, at)}</a>`,
    );
    return `<li><div><a href="#${anchor(scenario)}"><code>${escapeMarkup(name)}</code></a>
<small>${counted(failures.length, "failure")}</small></div><p class="links">${links.join(" ")}</p></li>`;
  });
  if (passedCount > 0) rows.push(`<li><div><a href="#passed">${passedCount} passed</a></div></li>`);
  return `<nav id="index" aria-label="Index"><ul class="card">${rows.join("\n")}</ul></nav>`;
}

function anchor(scenario: number, failure?: number): string {
  return failure === undefined ? `test-${scenario + 1}` : `test-${scenario + 1}-${failure + 1}`;
}

/** A snapshot's name, or else the frame. */
function labelOf({ evidence, line }: Failure, at: number): string {
  if (evidence?.name && !/^\d/.test(evidence.name)) return escapeMarkup(evidence.name);
  if (evidence?.frame !== undefined) return `frame ${evidence.frame}`;
  return line === undefined ? `failure ${at + 1}` : `line ${line}`;
}

function headingOf({ message }: Failure): string {
  return message.split("\n", 1)[0];
}

function failedScenario(result: ScenarioResult, scenario: number): string {
  const printed = `<h3>The game printed</h3><pre>${escapeMarkup(result.printed)}</pre>`;
  return `<details class="card" id="${anchor(scenario)}" open>
<summary>${title(result)}</summary>
${notes(result)}
${result.failures.map((each, at) => failure(each, anchor(scenario, at))).join("\n")}
${warnings(result)}${result.printed && `<section>${printed}</section>`}
</details>`;
}

function notes({ description, repair, command }: ScenarioResult): string {
  return [
    description && `It checks: ${escapeMarkup(description)}`,
    repair && escapeMarkup(repair),
    command && `Open it where it failed: <code class="command">${escapeMarkup(command)}</code>`,
  ]
    .map((note) => (note ? `<p class="note">${note}</p>` : ""))
    .join("");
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

function failure({ message, evidence }: Failure, id: string): string {
  const [heading, ...rest] = escapeMarkup(message).split("\n");
  const detail = rest.length > 0 ? `<pre>${rest.join("\n")}</pre>` : "";
  const top = `<header><h3>${heading}</h3><a href="#index">Index</a></header>`;
  return `<section id="${id}">${top}${detail}${evidence ? legend(evidence) + viewer(evidence) : ""}</section>`;
}

/** What the pictures below mean. */
function legend({ images, masks = [], byChecksum, frame }: Evidence): string {
  if (byChecksum) {
    return `<p class="legend">With <code>everyFrame</code>, only a checksum of this frame is stored, so there is no
expected picture. To see what changed, add a snapshot at frame ${frame}, run <code>gbmeta test --update</code> on the
version that passed, and test this one again. Or give both versions to <code>gbmeta diff</code>.</p>`;
  }
  if (!images.diff) return "";
  const masked = masks.length > 0 ? ' <i class="masked"></i> masked by the test, so not compared' : "";
  return `<p class="legend"><i class="changed"></i> changed${masked}</p>`;
}

function viewer({ images, masks = [], focus = { x: SCREEN_WIDTH / 2, y: SCREEN_HEIGHT / 2 } }: Evidence): string {
  const figures = IMAGE_KINDS.flatMap((kind) => {
    const png = images[kind];
    if (!png) return [];
    const source = `data:image/png;base64,${btoa(strFromU8(png, true))}`;
    return figure(CAPTIONS[kind], `<div><img class="${kind}" alt="${CAPTIONS[kind]}" src="${source}"></div>`);
  });
  const wipe = '<input class="wipe" type="range" value="50" aria-label="Slider between expected and actual">';
  const layers = '<div><img alt=""></div><div class="over"><img alt=""></div>';
  if (images.expected) figures.push(figure("Expected | actual", layers, wipe));
  return `<div class="viewer" data-x="${focus.x}" data-y="${focus.y}" data-masks="${escapeMarkup(JSON.stringify(masks))}">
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
