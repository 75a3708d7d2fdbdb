import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatNumber, formatPrintf } from "../../../../emulator/cart/graphics/print-format.ts";
import {
  BIN,
  Color,
  ColorIndex,
  ColorMode,
  defaultColorPalette,
  font3x3,
  font3x5,
  font5x7,
  type Gamebuino,
  HEX,
  Image,
  LangCode,
  PixelFormat,
  Rotation,
  rgb565,
  Surface,
  surfaceFromBytes,
} from "../../../../emulator/cart/index.ts";
import { startCart, startTftCart } from "../../../helpers/carts.ts";
import { assertSamePixels } from "../../../helpers/pixels.ts";
import { wildNumber } from "../../../helpers/wild-numbers.ts";

const BITMAP = [8, 3, 0xa5, 0x3c, 0xff];
const RED_AND_KEY = [2, 1, 1, 0, 0xf81f, 0, Color.red, 0xf81f];
const INDEXED = [10, 2, 1, 0, 0, 3, 1, 0x12, 0x34, 0x56, 0x78, 0x9a, 0xbc, 0xde, 0xf3, 0x33, 0x21];

function oneFrame(loop, options?) {
  const machine = startCart({ loop }, options);
  machine.step(0);
  return machine.readScreen();
}

/** A `gb` to use after its frame. */
function liveGb() {
  let live: Gamebuino;
  oneFrame((gb) => {
    live = gb;
  });
  return live;
}

function drawEverything(target, [a, b, c, d, e, f]: number[], pictures: Image[]) {
  for (const shape of [
    "drawPixel",
    "drawLine",
    "drawFastHLine",
    "drawFastVLine",
    "drawRect",
    "fillRect",
    "drawRoundRect",
    "fillRoundRect",
    "drawCircle",
    "fillCircle",
    "drawCircleHelper",
    "fillCircleHelper",
    "drawTriangle",
    "fillTriangle",
    "drawChar",
  ]) {
    // A colour past 16 bits is refused.
    target.setColor(shape.length, Math.min(f, 0xffff));
    target[shape](a, b, shape === "drawPixel" ? Math.min(c, 0xffff) : c, d, e, f);
  }
  for (const options of [[], [c], [c, d]]) target.drawBitmap(a, b, BITMAP, ...options);
  for (const picture of pictures)
    for (const options of [[], [c, d], [c, d, e, f]]) target.drawImage(a, b, picture, ...options);
  target.setFontSize(e);
  target.print(a, b, "Wild\ntext");
  target.println(c, d);
  target.printf(a, b, "%*.*f", c, d, e);
}

for (const [name, width, height, mode, scale] of [
  ["80x64 RGB565", 80, 64, ColorMode.rgb565, 2],
  ["80x64 indexed", 80, 64, ColorMode.index, 2],
  ["160x128 indexed", 160, 128, ColorMode.index, 1],
  ["160x128 RGB565", 160, 128, ColorMode.rgb565, 1],
  ["40x32 RGB565", 40, 32, ColorMode.rgb565, 4],
] as const) {
  test(`a display of ${name} covers the screen`, () => {
    const indexAt = (x: number, y: number) => (x * 3 + y * 5) % 16;
    const screen = oneFrame(({ display }) => {
      display.init(width, height, mode);
      for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) display.drawPixel(x, y, indexAt(x, y));
    });
    assertSamePixels(
      screen,
      screen.map((_, i) => defaultColorPalette[indexAt(Math.floor((i % 160) / scale), Math.floor(i / 160 / scale))]),
    );
  });
}

test("the display takes 13.65 ms of the bus, and none once it is 0x0", () => {
  const transfers = [];
  const onTransfer = (transfer) => transfers.push(transfer);
  oneFrame((gb) => gb.display.init(0, 0, ColorMode.rgb565), { onTransfer });
  oneFrame(() => {}, { onTransfer });
  assert.equal(
    transfers.map(({ startMs, endMs, bytes }) => [(endMs - startMs).toFixed(2), bytes]),
    [["13.65", 40960]],
  );
});

test("drawing on gb.tft under a live display is reported", () => {
  const warnings = [];
  oneFrame((gb) => gb.tft.fill(Color.red), { onWarning: (text) => warnings.push(text) });
  assert.match(warnings.join(), /frame 1: gb\.display is sent over/);
});

test("a quarter turn of the screen swaps the display's sides", () => {
  const screen = oneFrame((gb) => {
    gb.setScreenRotation(Rotation.left);
    assert.equal([gb.display.width(), gb.display.height()], [64, 80]);
    gb.display.drawPixel(0, 0, Color.red);
  });
  assert.equal([screen[158], screen[159], screen[319], screen[157]], [Color.red, Color.red, Color.red, 0]);
});

test("gb.tft shows what the same calls draw on an image", () => {
  const property = fc.property(
    fc.array(fc.integer({ min: 1, max: 110 }), { minLength: 6, maxLength: 6 }),
    (numbers) => {
      const draw = (target) => {
        const imported = Image.fromSurface(
          surfaceFromBytes([255, 0, 0, 255, 0, 0, 0, 0, 0, 255, 0, 255], "rgba", 3, 1),
        );
        drawEverything(
          target,
          [...numbers.slice(0, 4), 1 + (numbers[4] % 3), numbers[5]],
          [imported, new Image(INDEXED.with(5, 255))],
        );
      };
      const direct = startTftCart((gb) => draw(gb.tft));
      direct.step(0);
      const buffered = oneFrame(({ display }) => {
        display.init(160, 128, ColorMode.rgb565);
        draw(display);
      });
      assertSamePixels(direct.readScreen(), buffered);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test("wild numbers never throw, or write outside an image's frame", () => {
  const { tft } = liveGb();
  const pictures = [
    new Image(RED_AND_KEY),
    new Image(INDEXED),
    new Image(),
    Image.fromSurface(surfaceFromBytes([1, 2, 3, 99], "rgba", 1, 1)),
  ];
  const modes = fc.constantFrom(ColorMode.rgb565, ColorMode.index, undefined);
  const property = fc.property(
    modes,
    fc.nat(41),
    fc.array(wildNumber, { minLength: 6, maxLength: 6 }),
    (mode, width, numbers) => {
      const image = new Image(width, 20, mode ?? ColorMode.rgb565, 3, 0);
      image.setFrame(1);
      image.alpha = numbers[5];
      drawEverything(mode === undefined ? tft : image, numbers, pictures);
      assert.type(image.getPixelColor(numbers[0], numbers[1]), "number");
      for (const frame of [0, 2]) assert.ok(image.frameSurface(frame).pixels.every((pixel) => pixel === 0));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 250 });
});

test("fractions are cut toward zero, and NaN is 0", () => {
  const image = new Image(3, 1);
  image.drawPixel(1.9, -0.9, Color.red);
  image.drawPixel(NaN, NaN, Color.blue);
  assert.equal([...image._buffer], [Color.blue, Color.red, 0]);
});

test("plain numbers below 16 are indices, while black and made colours stay colours", () => {
  const { display, createColor } = liveGb();
  display.getPalette()[ColorIndex.black] = Color.pink;
  const inks = [0, 8, Color.black, createColor(0, 0, 64), rgb565(0, 0, 40), 0xf800];
  for (const [x, ink] of inks.entries()) display.drawPixel(x, 0, ink);
  display.drawPixel(6, 0, display.getPixelColor(3, 0));
  assert.equal([...display._buffer.subarray(0, 7)], [Color.pink, Color.red, 0, 8, 5, 0xf800, 8]);
});

test("an imported picture draws on the 16-colour display, where a library image draws nothing", () => {
  const { display } = liveGb();
  display.init(160, 128, ColorMode.index);
  display.fill(Color.green);
  display.drawImage(0, 0, RED_AND_KEY);
  display.drawImage(2, 0, Image.fromSurface(new Image(RED_AND_KEY).surface));
  assert.equal([...display._buffer.subarray(0, 2)], [0x33, 0x83]);
});

test("gb.tft draws a library image's key, but not an imported picture's", () => {
  const machine = startTftCart(({ tft }) => {
    tft.drawImage(0, 0, RED_AND_KEY);
    tft.drawImage(2, 0, Image.fromSurface(new Image(RED_AND_KEY).surface));
  });
  machine.step(0);
  assert.equal([...machine.readScreen().subarray(0, 4)], [Color.red, 0xf81f, Color.red, 0]);
});

test("machines that step in turn share no drawing state, even through an image built before setup ends", () => {
  const start = (color: Color) => {
    let scratch: Image;
    return startCart({
      setup({ display }) {
        scratch = new Image(1, 1);
        display.getPalette()[1] = color;
        display.setColor(color);
      },
      loop({ display }) {
        scratch.fill();
        display.drawImage(0, 0, scratch);
        display.drawPixel(1, 0, 1);
      },
    });
  };
  const machines = [start(Color.red), start(Color.blue)];
  for (const machine of [...machines, ...machines]) machine.step(0);
  assert.equal(
    machines.map((machine) => [machine.readScreen()[0], machine.readScreen()[2]]),
    [
      [Color.red, Color.red],
      [Color.blue, Color.blue],
    ],
  );
  assert.is(defaultColorPalette[1], Color.darkblue);
});

test("a third argument is a mode or a number of frames", () => {
  const describe = (image: Image) => [image.colorMode, image.frames, image.frame_looping, image.getBufferSize()];
  assert.equal(describe(new Image(5, 2, 1)), [ColorMode.rgb565, 1, 1, 20]);
  assert.equal(describe(new Image(5, 2, 4, 0)), [ColorMode.rgb565, 4, 0, 20]);
  assert.equal(describe(new Image(5, 2, ColorMode.index, 3, 2)), [ColorMode.index, 3, 2, 6]);
  assert.equal(describe(new Image(Uint8Array.of(2, 1, 1, 0, 0, 255, ColorMode.index, 0x12))), [
    ColorMode.index,
    1,
    0,
    1,
  ]);
});

test("rows of pixels are drawn and looked up", () => {
  const image = new Image(4, 1);
  const colors = new Uint16Array(2);
  image.indexTo565(colors, Uint8Array.of(0x18, 0x72), defaultColorPalette, 2, true);
  image.drawBufferedLine(1, 0, colors, 2);
  assert.equal([...image._buffer], [0, Color.red, Color.white, 0]);
});

for (const [name, build, message] of [
  ["a file name", () => new Image("hero.bmp" as never), /import picture from "\.\/hero\.bmp"/],
  ["half a header", () => new Image([1, 2]), /header of 6 values/],
  ["too few pixels", () => new Image(RED_AND_KEY.slice(0, 7)), /takes 4 bytes, but 2 follow/],
  ["an unknown mode", () => new Image(Uint16Array.from(RED_AND_KEY.with(5, 7))), /colour mode 7/],
  ["a size of NaN", () => new Image(NaN, 4), /not NaNx4/],
  ["frames that do not divide it", () => Image.fromSurface(new Surface(PixelFormat.rgb565, 4, 5), 2), /into 2 frames/],
  ["nothing", () => new Image(1, 1).drawImage(0, 0, undefined), /Expected an Image/],
] as const) {
  test(`an image from ${name} is refused`, () => assert.throws(build, message));
}

function printed(font, text) {
  const image = new Image(48, 8);
  image.setFont(font);
  image.print(text);
  return image._buffer.join();
}

for (const [name, font, width, height, characters] of [
  ["3x5", font3x5, 4, 6, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.,:!?+-/()éèç♥←→Ⓐ"],
  ["5x7", font5x7, 6, 8, String.fromCharCode(...Array.from({ length: 94 }, (_, i) => 33 + i)).concat("éèêëçßÆ♥↑↓Ⓐ€")],
  ["3x3", font3x3, 4, 4, "ABCDEFGHIJKLMNOPQRSTUVWXYZ.,:!?+-/()"],
] as const) {
  test(`the ${name} font has the library's cell, and tells its characters apart`, () => {
    const image = new Image(1, 1);
    image.setFont(font);
    assert.equal([image.getFontWidth(), image.getFontHeight()], [width, height]);
    assert.is(new Set([" ", ...characters].map((character) => printed(font, character))).size, characters.length + 1);
  });
}

test("symbols print as the console's codes, and what it lacks as one question mark", () => {
  assert.is(printed(font5x7, "♥Ⓐ€😀ж"), printed(font5x7, "\x03\x15\x1c??"));
});

test("a translated text prints in the console's language", () => {
  const { display, language } = liveGb();
  language.setCurrentLang(LangCode.fr);
  display.print([
    [LangCode.en, "Hi"],
    [LangCode.fr, "Salut"],
  ]);
  assert.is(display.getCursorX(), 20);
});

for (const [value, format, text] of [
  [-42, undefined, "-42"],
  [1.5, undefined, "1.50"],
  [1.999, undefined, "2.00"],
  [-2.5, 0, "-3"],
  [3, 2, "3.00"],
  [255, HEX, "FF"],
  [-1, HEX, "FFFFFFFF"],
  [5, BIN, "101"],
  [NaN, undefined, "nan"],
  [-Infinity, undefined, "inf"],
  [5e9 + 0.5, undefined, "ovf"],
] as const) {
  test(`print(${value}, ${format}) writes ${text}`, () => assert.is(formatNumber(value, format), text));
}

for (const [format, values, text] of [
  ["%d|%5d|%-5d|%05d|%+d", [7.9, 42, 42, -42, 3], "7|   42|42   |-0042|+3"],
  ["%u %lx %#X %#o %.3d", [-1, 255, 255, 8, 5], "4294967295 ff 0XFF 010 005"],
  ["%c%c %s %.2s %4s 100%%", [65, "b", "text", "text", "ab"], "Ab text te   ab 100%"],
  ["%f %06.2f %e %g %g %g", [1.5, -2.345678, 1234.5, 100, 0.25, 1e7], "1.500000 -02.35 1.234500e+03 100 0.25 1e+07"],
  ["%*d|%*d|", [3, 1, -3, 1], "  1|1  |"],
  ["%999999999d", [1], " ".repeat(79)],
] as const) {
  test(`printf("${format}") formats as C does`, () => assert.is(formatPrintf(format, values), text));
}

test.run();
