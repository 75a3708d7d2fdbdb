/** The names that a bundled cart takes from its machine rather than from the host. */
export const SCOPE_NAMES = [
  "module",
  "require",
  "globalThis",
  "Math",
  "Date",
  "performance",
  "console",
  "setTimeout",
  "setInterval",
] as const;
