import { test } from "uvu";
import { checkEngine } from "./checks.ts";
import { FIREFOX } from "./firefox.ts";

checkEngine(FIREFOX);

test.run();
