// A checkered floor in full colour at full size, which only slices make possible. The D-pad rolls the ball.
import { createFloor } from "./floor.ts";
import { createScene } from "./scene.ts";

export const { setup, loop } = createScene(createFloor);
