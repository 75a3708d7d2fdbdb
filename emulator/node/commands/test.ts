import { availableParallelism } from "node:os";
import { relative, resolve, sep } from "node:path";
import { counted } from "../../board/wording.ts";
import { githubAnnotations } from "../../snapshot/reports/github.ts";
import { type Attachments, junitReport } from "../../snapshot/reports/junit.ts";
import { emptyResult, hasFailed, type ScenarioResult, tally } from "../../snapshot/results.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { repositoryRoot } from "../projects/repository.ts";
import { describeStaleBuild } from "../projects/stale-build.ts";
import { SupervisedPool } from "../supervision/supervised-pool.ts";
import { log, logError } from "../terminal/log.ts";
import { exitOnSignals } from "../terminal/signals.ts";
import { reportCoverage } from "../testing/coverage-report.ts";
import {
  describeOrphan,
  type FoundScenarios,
  findScenarios,
  type Shard,
  takeShard,
} from "../testing/find-scenarios.ts";
import { Progress } from "../testing/progress.ts";
import { ReportFolder } from "../testing/report-folder.ts";
import { type CapturePool, type RunSettings, runScenarios } from "../testing/run-scenarios.ts";
import { ScenarioFile } from "../testing/scenario-file.ts";
import { logFailures, logResult } from "../testing/test-log.ts";
import { Compiler } from "../watching/compiler.ts";

export interface TestOptions {
  update?: boolean;
  repair?: boolean;
  shard?: Shard;
  jobs?: number;
  junit?: string;
  report?: string;
  coverage?: string;
  watch?: boolean;
  build?: string;
}

export async function test(paths: string[], options: TestOptions): Promise<void> {
  exitOnSignals();
  const search = (): FoundScenarios => {
    const found = findScenarios(paths.length > 0 ? paths : ["."]);
    return options.shard ? { ...found, scenarios: takeShard(found.scenarios, options.shard) } : found;
  };
  const compiler = options.build === undefined ? undefined : new Compiler(options.build, paths);
  if (options.watch) {
    const { watchScenarios } = await import("../testing/watch-scenarios.ts");
    const outputs = [options.junit, options.report, options.coverage].flatMap((path) => (path ? resolve(path) : []));
    // A clean build may take a report's folder away just as the report is written.
    const concludeAndGoOn = (results: ScenarioResult[]): void => {
      try {
        conclude(results, options);
      } catch (error) {
        logError(error);
      }
    };
    await watchScenarios({
      outputs,
      compiler,
      compile: () => compile(compiler, concludeAndGoOn),
      search,
      run: (files, onResult) => run(files, options, onResult),
      conclude: concludeAndGoOn,
    });
  }
  const { scenarios, orphans } = search();
  if (!(await compile(compiler, (results) => conclude(results, options)))) {
    process.exitCode = 2;
    return;
  }
  // The search found some, so this is no slip, and deleting a scenario must not break a CI matrix.
  if (scenarios.length === 0) log("This shard is empty: the other shards have all the scenarios.", "yellow");
  const results = await run(
    scenarios.map((path) => new ScenarioFile(path)),
    options,
  );
  for (const orphan of orphans) log(describeOrphan(orphan), "yellow");
  conclude(results, options);
  if (results.some(hasFailed)) process.exitCode = results.some(({ unusable }) => unusable) ? 2 : 1;
}

/** A build that fails is reported as the run's one failure, so that no report stays green. */
async function compile(compiler: Compiler | undefined, report: (results: ScenarioResult[]) => void): Promise<boolean> {
  const message = await compiler?.build();
  if (message) report([{ ...emptyResult("build"), failures: [{ message }], unusable: true }]);
  return !message;
}

async function run(
  files: ScenarioFile[],
  options: TestOptions,
  listener?: RunSettings["onResult"],
): Promise<ScenarioResult[]> {
  const { jobs, repair, coverage, update = false } = options;
  const threads = Math.min(jobs ?? availableParallelism(), files.length);
  const pool: CapturePool = new SupervisedPool("scenario", threads);
  const progress = await Progress.start(files.length);
  const onResult = (result: ScenarioResult, file: ScenarioFile): void => {
    listener?.(result, file);
    progress.advance(() => logResult(result));
  };
  try {
    return await runScenarios(files, {
      pool,
      threads,
      update,
      repair,
      wantsCoverage: coverage !== undefined,
      onResult,
    });
  } finally {
    progress.stop();
    await pool.close();
    if (options.build === undefined) warnOfStaleBuilds(files);
  }
}

function warnOfStaleBuilds(files: readonly ScenarioFile[]): void {
  const games = new Set(files.flatMap(({ game }) => (game?.kind === "firmware" ? game.path : [])));
  for (const warning of [...games].map(describeStaleBuild)) if (warning) log(`warning: ${warning}`, "yellow");
}

/** Explains the failures, then writes the reports: one that cannot be written must not hide the results. */
function conclude(results: ScenarioResult[], options: TestOptions): void {
  const report = new ReportFolder(options.report);
  const failed = results.filter(hasFailed);
  for (const result of failed) logFailures(result, report);
  if (process.env.GITHUB_ACTIONS === "true") annotate(results);
  log("");
  if (options.update) log(`${counted(results.flatMap(({ changes }) => changes).length, "baseline")} changed`);
  try {
    if (options.junit) writeAtomically(options.junit, junitReport(results, attachmentsIn(report)));
    if (options.coverage) reportCoverage(results, options.coverage);
    if (failed.length > 0 || options.report) log(`Report: ${report.write(results)}`);
    // An earlier run's report would go on showing failures that are fixed.
    else if (report.hasPage) report.write(results);
  } finally {
    log(tally(results), failed.length > 0 ? "red" : "green");
  }
}

/** GitLab takes paths from the project's root, and shows only the first. Jenkins takes absolute ones. */
function attachmentsIn(report: ReportFolder): Attachments {
  const root = process.env.CI_PROJECT_DIR;
  return ({ name, failures }) =>
    failures
      .flatMap(({ evidence }) => (evidence ? report.imagesOf(name, evidence).reverse() : []))
      .map(([path]) => (root ? relative(root, path).replaceAll(sep, "/") : resolve(path)));
}

function annotate(results: ScenarioResult[]): void {
  // A workflow may check out into a folder of its workspace, as a sketch's must.
  const root = repositoryRoot(process.cwd()) ?? process.env.GITHUB_WORKSPACE ?? ".";
  const inRepository = (path: string): string => relative(root, path).replaceAll(sep, "/");
  for (const result of results) {
    for (const line of githubAnnotations(result, inRepository)) process.stdout.write(`${line}\n`);
  }
}
