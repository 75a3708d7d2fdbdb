import {
  CHANGES_ROUTE,
  type DevSession,
  GAME_ROUTE,
  SCENARIO_ROUTE,
  SESSION_ROUTE,
  TEST_ROUTE,
  TOKEN_HEADER,
} from "../../../formats/dev-protocol.ts";
import { unpackServedBundle } from "../../../formats/served-bundle.ts";
import { bytesOf } from "../../ui/files.ts";
import type { Gallery, ServedTest, StudioGame } from "./studio-game.ts";

/** The games that `gbmeta play` serves. `onChange` is told of each that may have changed on disk. */
export async function servedGames(gallery: Gallery, onChange: (game: StudioGame) => void): Promise<StudioGame[]> {
  const games = new Map<string, StudioGame>();
  const session = await describeServer();
  for (const { id, bundled, ...names } of session.games) {
    const post = async (route: string, body: BodyInit): Promise<Response> =>
      ask(route, { method: "POST", headers: { [TOKEN_HEADER]: await tokenFor(id, names.saveKey) }, body });
    const test: ServedTest = {
      review: async (restarts) =>
        (await ask(`${SCENARIO_ROUTE}${restarts === undefined ? "" : `?restarts=${restarts}`}`)).json(),
      change: async (change) => (await post(SCENARIO_ROUTE, JSON.stringify(change))).json(),
    };
    games.set(id, {
      ...names,
      card: bundled ? gallery[id] : undefined,
      async load() {
        await tokenFor(id, names.saveKey);
        const build = await ask(GAME_ROUTE + id);
        if (build.headers.get("content-type")?.startsWith("text/")) throw new Error(await build.text());
        return unpackServedBundle(await bytesOf(build));
      },
      storeTest: async (zip) => (await post(TEST_ROUTE + id, zip as BodyInit)).text(),
      test: session.hasScenario && games.size === 0 ? test : undefined,
    });
  }
  followChanges((id) => {
    for (const [known, game] of games) if (known === (id ?? known)) onChange(game);
  });
  return [...games.values()];
}

/**
 * `onChange` gets a game's id, or nothing after a time in which changes may have been missed. A browser allows a
 * server only six connections, so a hidden tab gives its own up.
 */
function followChanges(onChange: (id?: string) => void): void {
  let changes: EventSource | undefined;
  const follow = (): void => {
    changes?.close();
    if (document.hidden) return;
    changes = new EventSource(CHANGES_ROUTE);
    changes.onopen = () => onChange();
    changes.onmessage = ({ data }) => onChange(data);
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}

/** Asked for afresh each time, since the server may have restarted, and with another game. */
async function tokenFor(id: string, saveKey: string): Promise<string> {
  const { token, games } = await describeServer();
  if (games.some((game) => game.id === id && game.saveKey === saveKey)) return token;
  throw new Error("gbmeta play now serves another game. Reload this page to play it.");
}

async function describeServer(): Promise<DevSession> {
  return (await ask(SESSION_ROUTE)).json();
}

async function ask(route: string, request?: RequestInit): Promise<Response> {
  const response = await fetch(route, request).catch(() => {
    throw new Error("gbmeta play is not answering. Start it again, and this page will carry on.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
