#!/usr/bin/env node
// The package's `bin`. It is committed so that an install without its build step can still say what is wrong.
const cli = new URL("../dist/cli.js", import.meta.url);

import(cli).catch((error) => {
  if (error.code !== "ERR_MODULE_NOT_FOUND" || error.url !== cli.href) throw error;
  console.error(
    "gbmeta was installed without being built, as happens with --ignore-scripts.\n" +
      "Install it again with scripts allowed, or from the tarball that `npm pack` makes.",
  );
  process.exitCode = 2;
});
