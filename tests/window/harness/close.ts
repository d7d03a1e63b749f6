import { promisify } from "node:util";
import { createClient } from "x11";

/**
 * Does what a click on a window's close button does. Xvfb has no window manager to draw one, and
 * WebDriver can only close the webview inside the window.
 */
export async function closeWindowsOf(pid: number) {
  const { client, screen } = await promisify(createClient)();
  const atom = (name: string) => promisify(client.InternAtom.bind(client))(false, name);
  const [owner, protocols, close] = await Promise.all([
    atom("_NET_WM_PID"),
    atom("WM_PROTOCOLS"),
    atom("WM_DELETE_WINDOW"),
  ]);

  const { children } = await promisify(client.QueryTree.bind(client))(screen[0]?.root ?? 0);
  const own: number[] = [];
  for (const window of children) {
    const data = await new Promise<Buffer | null>((done) => {
      client.GetProperty(0, window, owner, 0, 0, 1, (error, value) =>
        done(error ? null : value.data),
      );
    });
    if (data?.length === 4 && data.readUInt32LE() === pid) own.push(window);
  }
  for (const window of own) client.SendClientMessage(window, window, protocols, 32, [close], 0);
  await new Promise<void>((done) => client.close(done));
}
