/** The GitHub Actions workflow of a project that gbmeta has set up. */

export interface WorkflowJob {
  /** Where to check the repository out, if not at the top of the workspace. */
  checkout?: string;
  /** The project's folder, from the workspace. */
  folder?: string;
  /** Shell scripts to run between installing gbmeta and testing. */
  scripts: string[];
}

export const WORKFLOWS_FOLDER: string = ".github/workflows";

export function formatWorkflow({ checkout, folder, scripts }: WorkflowJob): string {
  const lines = [
    "name: Test",
    "",
    "on: [push, pull_request]",
    "",
    "permissions:",
    "  contents: read",
    "",
    "jobs:",
    "  test:",
    "    runs-on: ubuntu-24.04",
    ...(folder ? ["    defaults:", "      run:", `        working-directory: ${scalar(folder)}`] : []),
    "    steps:",
    ...(checkout ? ["      # A sketch's folder must have the name of its .ino file."] : []),
    "      - uses: actions/checkout@v7",
    ...(checkout ? ["        with:", `          path: ${scalar(checkout)}`] : []),
    "      - uses: actions/setup-node@v7",
    "        with:",
    "          node-version: 24",
    "      # Unlike npm ci, this also works before package-lock.json is committed.",
    ...["npm install", ...scripts, "npx --no gbmeta test"].map(runStep),
    "      - if: failure()",
    "        uses: actions/upload-artifact@v7",
    "        with:",
    "          name: gbmeta-report",
    `          path: ${scalar(folder ? `${folder}/gbmeta-report` : "gbmeta-report")}`,
    "          if-no-files-found: ignore",
  ];
  return `${lines.join("\n")}\n`;
}

function runStep(script: string): string {
  return /^[\w ./-]+$/.test(script)
    ? `      - run: ${script}`
    : `      - run: |\n${script.replace(/^/gm, " ".repeat(10))}`;
}

/** GitHub evaluates `${{ }}` even inside quotes, so that is written as an expression that gives itself. */
function scalar(text: string): string {
  return JSON.stringify(text.replaceAll("${{", (opening) => `${opening} '${opening}' }}`));
}
