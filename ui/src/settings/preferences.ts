import { create } from "zustand";
import { attempt } from "../controls/alerts";
import { commands, type Layout, type Preferences } from "../ipc/bindings";

/** The window shows nothing before the first have loaded. */
export const usePreferences = create(() => ({}) as Preferences);

export const refreshPreferences = async () =>
  usePreferences.setState(await commands.getPreferences());

let unsaved: Partial<Preferences> = {};
let saving = false;

/** Shows at once. Only what changed is written, since a command may have changed the rest. */
export function changePreferences(change: Partial<Preferences>) {
  usePreferences.setState(change);
  unsaved = { ...unsaved, ...change };
  if (!saving) attempt(save());
}

export const changeLayout = (change: Partial<Layout>) =>
  changePreferences({ layout: { ...usePreferences.getState().layout, ...change } });

async function save() {
  saving = true;
  try {
    while (Object.keys(unsaved).length > 0) {
      const change = unsaved;
      unsaved = {};
      await commands.setPreferences({ ...(await commands.getPreferences()), ...change });
    }
  } catch (thrown) {
    // Offline must never look on while it is off.
    await refreshPreferences();
    throw thrown;
  } finally {
    saving = false;
  }
}

export const ZOOMS = [80, 90, 100, 110, 125, 150, 175, 200];

export function zoomBy(steps: 1 | -1) {
  const now = usePreferences.getState().layout.zoom_percent;
  const next = steps > 0 ? ZOOMS.find((zoom) => zoom > now) : ZOOMS.findLast((zoom) => zoom < now);
  changeLayout({ zoom_percent: next ?? now });
}
