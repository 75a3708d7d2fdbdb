// The tiling cart's floor under a halo of 32 light levels. The D-pad rolls the ball.
import { createScene } from "../tiling/scene.ts";
import { createLitFloor } from "./lit-floor.ts";

export const { setup, loop } = createScene(createLitFloor);
