import { attempt } from "../controls/alerts";
import { commands } from "../ipc/bindings";
import { changeDesk, currentDesk, newDesk, showDesk, useDesks, type Desks } from "./desks";

const SAVE_AFTER_MS = 300;

/** What the vault has. `null` stands for the chat that is still to begin. */
const savedDrafts = new Map<string | null, string>();
let savedChat: string | null = null;

/** Opens the chat that was open last, and brings back the drafts. */
export async function resumePlace(): Promise<true> {
  const { chat, draft } = await commands.leftOff();
  savedDrafts.set(null, draft);
  savedChat = chat?.id ?? null;
  changeDesk(useDesks.getState().current, () => ({ draft }));
  if (chat) showDesk(newDesk(chat));
  return true;
}

const openChat = (state: Desks) => currentDesk(state)?.chat?.id ?? null;

let lastSave: Promise<unknown> = Promise.resolve();

export const savePlace = () => (lastSave = lastSave.then(save, save));

async function save() {
  const state = useDesks.getState();
  const drafts = new Map<string | null, string>([[null, ""]]);
  for (const { chat, draft } of state.desks) {
    if (chat && !savedDrafts.has(chat.id)) savedDrafts.set(chat.id, chat.draft);
    if (chat || draft) drafts.set(chat?.id ?? null, draft);
  }
  for (const [chat, draft] of drafts) {
    if (savedDrafts.get(chat) === draft) continue;
    savedDrafts.set(chat, draft);
    await commands.setDraft(chat, draft);
  }
  const open = openChat(state);
  if (open !== savedChat) await commands.setOpenChat((savedChat = open));
}

/**
 * Saves drafts and the open chat as they change, until the returned function is called. Only typing
 * waits, because the window may be closed at any moment.
 */
export function keepPlace(): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return useDesks.subscribe((state, before) => {
    if (openChat(state) !== openChat(before)) {
      attempt(savePlace());
      return;
    }
    timer ??= setTimeout(() => {
      timer = undefined;
      attempt(savePlace());
    }, SAVE_AFTER_MS);
  });
}
