export const SCREEN_WIDTH: number = 160;
export const SCREEN_HEIGHT: number = 128;
export const SCREEN_PIXELS: number = SCREEN_WIDTH * SCREEN_HEIGHT;
