import { useCallback } from "react";
import { Dialog } from "../controls/Dialog";
import { Busy } from "../controls/JobProgress";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { given } from "../ipc/commands";
import { count } from "../words/quantities";
import { Passages } from "./Passages";

export function GivenDialog(props: { chat: string; reply: number; onClose: () => void }) {
  const { chat, reply, onClose } = props;
  const { value, error } = useLoaded(useCallback(() => given(chat, reply), [chat, reply]));
  return (
    <Dialog
      wide
      title="What the model was given"
      description="Besides your question and the chat so far, it had only this of your documents."
      onClose={onClose}
    >
      {!value && !error && <Busy />}
      {error && <Note tone="error">{error}</Note>}
      {value && <Passages whole title="Given text" passages={value.passages} onOpen={onClose} />}
      {value?.passages.length === 0 && <Note>Its documents are no longer in this chat.</Note>}
      {value && value.more_pages > 0 && (
        <Note>It also read {count(value.more_pages, "more page")}.</Note>
      )}
    </Dialog>
  );
}
