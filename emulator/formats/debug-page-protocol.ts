// What passes between `gbmeta debug --port` and its page.

/** GET, with the last revision seen after it. Waits for a later one, and answers with RGB565 pixels. */
export const SCREEN_ROUTE: string = "/screen/";
/** POST, with the mask of the buttons that are held after it. */
export const BUTTONS_ROUTE: string = "/buttons/";
export const REVISION_HEADER: string = "x-revision";
/** What the game is doing, in words. */
export const STATUS_HEADER: string = "x-status";
