import { test } from "uvu";
import { checkEngine } from "./checks.ts";
import { WEBKIT } from "./webkit.ts";

checkEngine(WEBKIT);

test.run();
