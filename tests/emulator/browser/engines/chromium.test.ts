import { test } from "uvu";
import { checkEngine } from "./checks.ts";
import { CHROMIUM } from "./chromium.ts";

checkEngine(CHROMIUM);

test.run();
