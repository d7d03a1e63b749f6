import { FolderOpen } from "lucide-react";
import { useId, type KeyboardEvent } from "react";
import { closePanel } from "../app/panels";
import { isShortcut } from "../app/shortcuts";
import { changeDesk, currentDesk, isFree, useDesks } from "../chat/desks";
import { checkDraft } from "../chat/turns";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { JobProgress } from "../controls/JobProgress";
import { Note } from "../controls/Note";
import { commands } from "../ipc/bindings";
import { count } from "../words/quantities";
import { stopReadingDraft, useDraftFiles } from "./draft";
import "./check.css";

/** Takes a text to check. Closing it keeps that text on the desk. */
export function DraftDialog() {
  const desk = useDesks(currentDesk);
  const { reading, error } = useDraftFiles();
  const id = useId();
  if (!desk?.chat) return null;

  const { key, toCheck } = desk;
  const { documents } = desk.chat;
  const against = documents.length === 1 ? documents[0]?.file : count(documents.length, "document");
  const canCheck = isFree(desk) && !reading && toCheck.trim() !== "";
  const close = () => {
    closePanel();
    attempt(stopReadingDraft());
  };
  const check = () => {
    closePanel();
    attempt(checkDraft(key));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (canCheck && event.key === "Enter" && isShortcut(event.nativeEvent)) {
      event.preventDefault();
      check();
    }
  };
  return (
    <Dialog
      wide
      title="Check a draft"
      description={`Each statement is checked against ${against ?? ""}. The draft is kept only in this chat.`}
      onClose={close}
    >
      <div className="field draft-field">
        <label htmlFor={id} className="unseen">
          Your draft
        </label>
        <textarea
          id={id}
          rows={12}
          dir="auto"
          placeholder="Paste a memo, a brief or another assistant’s answer, or drop its file here."
          value={toCheck}
          onChange={({ target }) => changeDesk(key, () => ({ toCheck: target.value }))}
          onKeyDown={onKeyDown}
        />
      </div>
      {reading && <JobProgress progress={reading.progress} idle="Reading the file" />}
      {error && <Note tone="error">{error}</Note>}
      {desk.reply && <Note>You can check it once the reply in this chat has ended.</Note>}
      <div className="dialog-actions draft-actions">
        <Button look="quiet" icon={FolderOpen} onClick={() => attempt(commands.pickFiles(false))}>
          Choose a file
        </Button>
        <Button onClick={close}>Cancel</Button>
        <Button look="primary" disabled={!canCheck} onClick={check}>
          Check
        </Button>
      </div>
    </Dialog>
  );
}
