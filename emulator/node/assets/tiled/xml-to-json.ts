import { parseXml, XmlElement } from "@rgrove/parse-xml";

type Json = Record<string, unknown>;

const LAYER_TYPES = new Map([
  ["layer", "tilelayer"],
  ["objectgroup", "objectgroup"],
  ["imagelayer", "imagelayer"],
  ["group", "group"],
]);

/** Rewrites a `.tmx`, `.tsx` or `.tx` as Tiled's JSON would have it, so that one reader serves both. Numbers stay text. */
export function xmlToJson(text: string): Json {
  const root = parseXml(text).root as XmlElement;
  if (root.name === "tileset") return convertTileSet(root);
  if (root.name === "template") {
    return { tileset: child(root, "tileset")?.attributes, object: children(root, "object").map(convertObject)[0] };
  }
  return { ...common(root), tilesets: children(root, "tileset").map(convertTileSet), layers: convertLayers(root) };
}

function children(parent: XmlElement | undefined, name?: string): XmlElement[] {
  const elements = parent?.children.filter((child) => child instanceof XmlElement) ?? [];
  return name ? elements.filter((element) => element.name === name) : elements;
}

function child(parent: XmlElement, name: string): XmlElement | undefined {
  return children(parent, name)[0];
}

function common(element: XmlElement): Json {
  return { ...element.attributes, properties: convertProperties(element) };
}

function convertProperties(owner: XmlElement): Json[] {
  return children(child(owner, "properties"), "property").map(convertProperty);
}

/** A property, or an item of a list. */
function convertProperty(property: XmlElement): Json {
  return { ...property.attributes, value: convertValue(property) };
}

function convertValue(property: XmlElement): unknown {
  // Text of several lines is the element's contents.
  const { type, value = property.text } = property.attributes;
  if (type === "class") return Object.fromEntries(convertProperties(property).map(({ name, value }) => [name, value]));
  if (type === "list") return children(property, "item").map(convertProperty);
  if (type === "bool") return value === "true";
  return ["int", "float", "object"].includes(type) ? Number(value) : value;
}

function convertImage(owner: XmlElement): Json {
  const image = child(owner, "image")?.attributes;
  return { image: image?.source, transparentcolor: image?.trans };
}

function convertTileSet(tileSet: XmlElement): Json {
  const offset = child(tileSet, "tileoffset")?.attributes;
  const tiles = children(tileSet, "tile").map((tile) => ({
    ...common(tile),
    ...convertImage(tile),
    animation: children(child(tile, "animation"), "frame").map((frame) => frame.attributes),
    objectgroup: { objects: children(child(tile, "objectgroup"), "object").map(convertObject) },
  }));
  const wangsets = children(child(tileSet, "wangsets"), "wangset").map(convertTerrainSet);
  return { ...common(tileSet), ...convertImage(tileSet), tileoffset: offset, tiles, wangsets };
}

function convertTerrainSet(set: XmlElement): Json {
  // Before Tiled 1.5 a tile's eight terrains were hexadecimal digits, the first lowest.
  const terrainsOf = (id: string = ""): (string | number)[] =>
    id.startsWith("0x")
      ? [...id.slice(2).padStart(8, "0")].reverse().map((digit) => Number.parseInt(digit, 16))
      : id.split(",");
  const wangtiles = children(set, "wangtile").map(({ attributes }) => ({
    ...attributes,
    wangid: terrainsOf(attributes.wangid),
  }));
  const colors = children(set).filter(({ name }) => /^wang.*color$/.test(name));
  return { ...common(set), colors: colors.map(common), wangtiles };
}

function convertLayers(parent: XmlElement): Json[] {
  return children(parent)
    .filter(({ name }) => LAYER_TYPES.has(name))
    .map((layer) => ({
      ...common(layer),
      ...convertData(child(layer, "data")),
      ...convertImage(layer),
      type: LAYER_TYPES.get(layer.name),
      objects: children(layer, "object").map(convertObject),
      layers: convertLayers(layer),
    }));
}

function convertData(data: XmlElement | undefined): Json {
  if (!data) return {};
  const idsOf = (holder: XmlElement): string | number[] =>
    data.attributes.encoding
      ? holder.text
      : children(holder, "tile").map(({ attributes }) => Number(attributes.gid ?? 0));
  const chunks = children(data, "chunk").map((chunk) => ({ ...chunk.attributes, data: idsOf(chunk) }));
  return { ...data.attributes, data: idsOf(data), chunks };
}

function convertObject(object: XmlElement): Json {
  const points = (shape: string): Json[] | undefined =>
    child(object, shape)
      ?.attributes.points?.trim()
      .split(/\s+/)
      .map((pair) => pair.split(","))
      .map(([x, y]) => ({ x, y }));
  const marks = ["ellipse", "capsule", "point"].map((shape) => [shape, child(object, shape) && true]);
  const text = child(object, "text");
  return {
    ...common(object),
    ...Object.fromEntries(marks),
    polygon: points("polygon"),
    polyline: points("polyline"),
    text: text && { ...text.attributes, text: text.text },
  };
}
