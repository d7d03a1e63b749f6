import { on } from "node:events";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { createClient, type XEvent } from "x11";

const VERSION = 5;
/** A point of the screen that is inside the webview. */
const [X, Y] = [700, 400];

/**
 * Drags a file onto a window as a file manager does, by the XDND protocol. It lets go once
 * `hovering` has ended.
 */
export async function dropOn(window: number, path: string, hovering: () => Promise<unknown>) {
  const { client, screen } = await promisify(createClient)();
  const atom = (name: string) => promisify(client.InternAtom.bind(client))(false, name);
  const [selection, uris, copy] = await Promise.all([
    atom("XdndSelection"),
    atom("text/uri-list"),
    atom("XdndActionCopy"),
  ]);
  const source = client.AllocID();
  client.CreateWindow(source, screen[0]?.root ?? 0, 0, 0, 1, 1);
  client.SetSelectionOwner(source, selection);
  client.on("event", (event: XEvent) => {
    if (event.name !== "SelectionRequest") return;
    const list = Buffer.from(`${pathToFileURL(path).href}\r\n`);
    client.ChangeProperty(0, event.requestor, event.property, uris, 8, list);
    client.SendEvent(event.requestor, 0, 0, { ...event, name: "SelectionNotify", type: undefined });
  });

  const send = async (message: string, ...data: number[]) =>
    client.SendClientMessage(window, window, await atom(message), 32, [source, ...data], 0);
  await send("XdndEnter", VERSION << 24, uris);
  await send("XdndPosition", 0, (X << 16) | Y, 0, copy);
  await hovering();
  const [events, finished] = [on(client, "event"), await atom("XdndFinished")];
  await send("XdndDrop", 0, 0);
  for await (const [event] of events) if ((event as XEvent).message_type === finished) break;
  await new Promise<void>((done) => client.close(done));
}
