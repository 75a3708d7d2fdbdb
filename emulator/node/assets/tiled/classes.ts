// A map stores only the properties that differ from their class's. The classes are in the project's file.

import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Properties } from "../../../../core/tiles/layer.ts";
import { listNames } from "../../files/read.ts";
import { blaming } from "../asset-file.ts";
import { check, readDocument } from "./document.ts";
import { PROJECT, type TiledProperty } from "./schema.ts";

const MAX_DEPTH = 32;
/** Each object gets a copy of what its class, template and tile give it, so a small file could make a huge cart. */
const MAX_VALUES = 1_000_000;

type Members = Record<string, unknown>;

/** Turns Tiled's lists of properties into plain values. */
export class MapClasses {
  private valueCount = 0;

  private constructor(private readonly classes: Map<string, TiledProperty[]>) {}

  /** The classes of the project in the map's folder, or else in the nearest above it that has one. */
  static async find(mapPath: string, sources: Set<string>): Promise<MapClasses> {
    const classes = new Map<string, TiledProperty[]>();
    for (const path of nearestProjects(dirname(mapPath))) {
      sources.add(path);
      await blaming(path, () => {
        for (const { name, members } of check(PROJECT, readDocument(path), "the project").propertyTypes) {
          const list = members.map(({ propertyType, ...member }) => ({ ...member, propertytype: propertyType }));
          if (!isDeepStrictEqual(classes.get(name) ?? list, list)) {
            throw new Error(`another project beside it has another class "${name}". Keep one project in the folder`);
          }
          classes.set(name, list);
        }
      });
    }
    return new MapClasses(classes);
  }

  /** Something's class, and its properties over the class's defaults. */
  describe(owner: { type?: string; class: string; properties: TiledProperty[] }): {
    type: string;
    properties: Properties;
  } {
    // Tiled 1.9 alone calls the type of a tile or an object `class`, as other versions do that of all else.
    const type = owner.type || owner.class;
    return { type, properties: this.membersOf(type, owner.properties, 0) };
  }

  /** Counts values that the cart will hold. */
  spend(count: number): void {
    this.valueCount += count;
    if (this.valueCount > MAX_VALUES)
      throw new Error(`it has more than the limit of ${MAX_VALUES} properties and points`);
  }

  private valueOf({ value, propertytype = "" }: Partial<TiledProperty>, depth: number): unknown {
    this.spend(1);
    if (depth > MAX_DEPTH) throw new Error(`its properties are nested more than ${MAX_DEPTH} deep`);
    // A list's item is a property with no name.
    if (Array.isArray(value)) return value.map((item) => this.valueOf(item ?? {}, depth + 1));
    if (!isMembers(value)) return value;
    const given = Object.entries(value).map(([name, member]) => ({ name, value: member }));
    return this.membersOf(propertytype, given, depth + 1);
  }

  /** Each of `given` is laid over the class's default, and over any earlier one of its name. */
  private membersOf(className: string, given: TiledProperty[], depth: number): Members {
    const members = new Map<string, TiledProperty>();
    for (const { name, value, propertytype } of [...(this.classes.get(className) ?? []), ...given]) {
      const under = members.get(name);
      members.set(name, {
        name,
        propertytype: propertytype ?? under?.propertytype,
        value: overlay(under?.value, value),
      });
    }
    return Object.fromEntries([...members].map(([name, member]) => [name, this.valueOf(member, depth)]));
  }
}

function isMembers(value: unknown): value is Members {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function overlay(defaults: unknown, given: unknown): unknown {
  if (!isMembers(defaults) || !isMembers(given)) return given;
  return {
    ...defaults,
    ...Object.fromEntries(Object.entries(given).map(([name, value]) => [name, overlay(defaults[name], value)])),
  };
}

/** The search ends at the top of a repository, so that it gives the same on every machine. */
function nearestProjects(folder: string): string[] {
  const names = listNames(folder);
  const projects = names.filter((name) => name.endsWith(".tiled-project") && !name.startsWith("."));
  if (projects.length > 0 || names.includes(".git") || dirname(folder) === folder)
    return projects.map((name) => join(folder, name));
  return nearestProjects(dirname(folder));
}
