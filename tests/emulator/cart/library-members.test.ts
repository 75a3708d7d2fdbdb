import * as strict from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Button, Color, ColorIndex, ColorMode, font5x7, LANG_ZU, LangCode } from "../../../emulator/cart/index.ts";
import { distPath } from "../../../emulator/node/installation/package-paths.ts";
import { startCart } from "../../helpers/carts.ts";

/** The `gb` of a cart that has run one frame. */
function running(buttons = 0) {
  const seen = [];
  const machine = startCart({ loop: (gb) => seen.push(gb) });
  machine.step(buttons);
  return { gb: seen[0], machine };
}

const GRAPHICS = `_drawPixel drawBufferedLine drawLine drawFastVLine drawFastHLine drawRect fillRect _fill invertDisplay
  drawImage drawImageCrop drawBitmap drawPixel fill clearTextVars clear drawCircle drawCircleHelper fillCircle
  fillCircleHelper drawTriangle fillTriangle drawRoundRect fillRoundRect drawChar setTmpColor setColor setTransparentColor
  clearTransparentColor setCursorX setCursorY setCursor setFontSize setTextWrap cp437 setFont getTextBounds getBitmapPixel
  indexTo565 rgb565ToIndex print println printf write transparentColor transparentColorIndex useTransparentIndex alpha tint
  blendMode colorIndex colorMode height width getCursorX getCursorY getFontWidth getFontHeight setPalette getPalette _width
  _height cursorX cursorY color bgcolor fontSize textWrap _cp437 gfxFont font fontWidth fontHeight`;

/** The public members in the headers of library 1.3.3, by the part of `gb` that has them. */
const MEMBERS = {
  gb: `buttons display sound tft lights save settings language bootloader gui metaMode collide begin startScreen titleScreen
    update waitForUpdate updateDisplay startMenuTimer frameCount setFrameRate pickRandomSeed getCpuLoad getFreeRam
    frameDurationMicros frameStartMicros frameEndFlag checkHomeMenu homeMenu changeGame getDefaultName collidePointRect
    collideRectRect collideBitmapBitmap createColor getTimePerFrame setScreenRotation getScreenRotation inited sdInited`,
  buttons: "begin update pressed released held repeat timeHeld states",
  display: `${GRAPHICS} init nextFrame setFrame allocateBuffer getPixel getPixelColor getPixelIndex startRecording
    stopRecording save getBufferSize _buffer frames frame frame_handler frame_looping last_frame frame_loopcounter bufferSize`,
  tft: `${GRAPHICS} init setAddrWindow pushColor drawBuffer sendBuffer dataMode commandMode idleMode setRotation setPower
    getRotation`,
  sound: `begin play fx tone playOK playCancel playTick isPlaying update mute unmute isMute startEfxOnly stopEfxOnly stop
    setVolume getVolume getPos`,
  save: "config get set del",
  language: "getCurrentLang setCurrentLang get _get",
  gui: "keyboard menu popup updatePopup",
  collide: "rectRect pointRect circleCircle pointCircle",
};
const ADVICE = /^Carts lack the library's .+\. [A-Z].+\.$/;

for (const [part, names] of Object.entries(MEMBERS)) {
  test(`every member of the library's ${part} is read and assigned, or says that carts lack it`, () => {
    const { gb } = running();
    const owner = part === "gb" ? gb : gb[part];
    const silent = names.split(/\s+/).filter((name) => {
      try {
        const value = owner[name];
        owner[name] = value;
        return value === undefined;
      } catch (error) {
        return !ADVICE.test(error.message);
      }
    });
    assert.equal(silent, []);
  });
}

test("a call that carts lack names itself and what to use", () => {
  const { gb } = running();
  assert.throws(() => gb.changeGame(), /Carts lack the library's changeGame\(\)\. .* a menu of your own/);
  assert.throws(() => gb.titleScreen(), /lack the library's titleScreen\(\)\. Draw a title/);
  assert.throws(() => gb.metaMode.isActive(), /lack the library's metaMode\./);
  assert.throws(() => gb.tft.setTransparentColor(Color.red), /on the Image that you draw/);
  assert.throws(() => gb.sound.play({ update() {} }), /lack the library's Sound_Handler/);
  assert.throws(() => (gb.display.fontWidth = 9), /lack the library's assignment to fontWidth\. Call setFont/);
});

test("the font's size is that of a cell", () => {
  const { display } = running().gb;
  assert.equal([display.fontWidth, display.fontHeight], [4, 6]);
  display.setFont(font5x7);
  assert.equal([display.fontWidth, display.fontHeight], [6, 8]);
});

test("color and bgcolor are the library's unions, in both modes", () => {
  const { display } = running().gb;
  display.setColor(Color.red, Color.black);
  assert.equal([display.color.c, display.bgcolor.c, +display.color], [0xd8e4, 0, 0xd8e4]);
  display.color.c = 0x1234;
  const kept = display.color;
  display.setColor(Color.green);
  display.color = kept;
  display.drawPixel(0, 0);
  assert.is(display.getPixel(0, 0), 0x1234);
  display.init(80, 64, ColorMode.index);
  display.setColor(ColorIndex.orange, ColorIndex.green);
  assert.equal([display.color.i, display.color.iu, display.color.c, display.bgcolor.i], [9, 0x90, 0x0990, 3]);
  display.color = display.bgcolor;
  display.drawPixel(0, 0);
  assert.is(display.getPixel(0, 0), 3);
});

test("buttons.update counts a held button once more", () => {
  const { gb, machine } = running(1 << Button.a);
  gb.buttons.update();
  assert.equal([gb.buttons.timeHeld(Button.a), gb.buttons.released(Button.a)], [2, false]);
  machine.step(1 << Button.a);
  assert.equal([gb.buttons.timeHeld(Button.a), gb.buttons.pressed(Button.a)], [3, false]);
});

test("frameCount counts on from what is assigned, and the machine keeps its own count", () => {
  const { gb, machine } = running();
  gb.frameCount = 0;
  assert.ok(gb.update());
  machine.step(0);
  assert.equal([gb.frameCount, machine.frame], [1, 2]);
});

test("every language has the library's number", () => {
  assert.equal([LangCode.ab, LangCode.en, LangCode.pt, LangCode.es, LANG_ZU], [0, 40, 126, 146, 181]);
});

test("a colour or a button in another form is an error that names the right one", () => {
  const { gb } = running();
  assert.throws(() => gb.display.setColor(0xff0000), /0xff0000 is not a colour.*createColor\(255, 0, 0\)/);
  assert.throws(() => gb.display.setColor("#f00"), /"#f00" is not a colour/);
  assert.throws(() => gb.display.clear("red"), /"red" is not a colour.*Color\.red/);
  assert.throws(() => gb.display.setPalette([0, 0xff8800]), /0xff8800 is not a colour/);
  for (const call of ["pressed", "released", "held", "repeat", "timeHeld"]) {
    assert.throws(() => gb.buttons[call]("a", 1), /"a" is not a button.*Button\.a/);
  }
});

test("outside a cart, a black pixel is strictly equal to black", async () => {
  const host = await import(pathToFileURL(distPath("index.js")).href);
  const [pixel] = running().machine.readScreen();
  const image = host.Image.fromSurface(new host.Surface(host.PixelFormat.rgb565, 1, 1));
  for (const black of [
    host.Color.black,
    host.BLACK,
    host.rgb565(0, 0, 0),
    host.asColor(0),
    image.getPixelColor(0, 0),
  ]) {
    strict.equal(pixel, black);
  }
});

test.run();
