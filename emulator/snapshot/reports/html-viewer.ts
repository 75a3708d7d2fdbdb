import type { Region } from "../scenario.ts";

/**
 * The report's script: a slider, and a zoom and a pixel probe that the panes of one failure share.
 * The page holds this function's text, so it can use nothing from outside itself.
 */
export function startViewers(): void {
  const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  function colorAt(image: HTMLImageElement, x: number, y: number): string {
    probe?.drawImage(image, -x, -y);
    const [red, green, blue] = probe?.getImageData(0, 0, 1, 1).data ?? [];
    return `0x${(((red >> 3) << 11) | ((green >> 2) << 5) | (blue >> 3)).toString(16).padStart(4, "0")}`;
  }

  function startSlider(viewer: HTMLElement, frames: HTMLImageElement[]): void {
    const wipe = viewer.querySelector<HTMLInputElement>(".wipe");
    wipe?.addEventListener("input", () => viewer.style.setProperty("--wipe", `${wipe.value}%`));
    wipe?.parentElement?.querySelectorAll("img").forEach((layer, index) => {
      layer.src = frames[index].src;
    });
  }

  function startZoom(viewer: HTMLElement, frames: HTMLImageElement[]): void {
    const zoom = viewer.querySelector(".zoom") as HTMLInputElement;
    const focus = { x: Number(viewer.dataset.x), y: Number(viewer.dataset.y) };
    const masks: Region[] = JSON.parse(viewer.dataset.masks ?? "[]");
    const report = ({ x, y }: typeof focus): void => {
      const colors = frames.map((image) => `${image.className} ${colorAt(image, x, y)}`);
      const masked = masks.some(
        (mask) => x >= mask.x && x < mask.x + mask.width && y >= mask.y && y < mask.y + mask.height,
      );
      viewer
        .querySelector("output")
        ?.replaceChildren([`(${x}, ${y})`, ...colors, ...(masked ? ["masked"] : [])].join("  "));
    };
    const show = (): void => {
      const factor = 2 ** zoom.valueAsNumber;
      const offset = (at: number, size: number): string =>
        `${-100 * Math.max(0, Math.min(((at + 0.5) / size) * factor - 0.5, factor - 1))}%`;
      viewer.style.setProperty("--zoom", String(factor));
      viewer.style.setProperty("--left", offset(focus.x, frames[0].naturalWidth));
      viewer.style.setProperty("--top", offset(focus.y, frames[0].naturalHeight));
      viewer.querySelector(".factor")?.replaceChildren(`${factor}×`);
      report(focus);
    };
    zoom.addEventListener("input", show);
    for (const pane of viewer.querySelectorAll<HTMLElement>(".pane")) {
      const image = pane.querySelector("img") as HTMLImageElement;
      const pixelUnder = ({ clientX, clientY }: MouseEvent): typeof focus => {
        const { left, top, width } = image.getBoundingClientRect();
        const scale = image.naturalWidth / width;
        return {
          x: Math.floor(Math.max(clientX - left, 0) * scale),
          y: Math.floor(Math.max(clientY - top, 0) * scale),
        };
      };
      pane.addEventListener("pointermove", (event) => report(pixelUnder(event)));
      pane.addEventListener("click", (event) => {
        Object.assign(focus, pixelUnder(event));
        zoom.valueAsNumber ||= 2;
        show();
      });
    }
    show();
  }

  addEventListener("load", () => {
    for (const viewer of document.querySelectorAll<HTMLElement>(".viewer")) {
      const frames = [...viewer.querySelectorAll<HTMLImageElement>(".expected, .actual")];
      viewer.style.setProperty("--shape", `${frames[0].naturalWidth} / ${frames[0].naturalHeight}`);
      startSlider(viewer, frames);
      startZoom(viewer, frames);
    }
  });
}
