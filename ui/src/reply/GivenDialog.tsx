import { useCallback } from "react";
import { hasStanding } from "../blocks/standing";
import { Dialog } from "../controls/Dialog";
import { Busy } from "../controls/JobProgress";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { commands } from "../ipc/bindings";
import { count } from "../words/quantities";
import { Passages } from "./Passages";
import { withoutLoneHeaders } from "./rows";

export function GivenDialog(props: { chat: string; reply: number; onClose: () => void }) {
  const { chat, reply, onClose } = props;
  const { value, error } = useLoaded(useCallback(() => commands.given(chat, reply), [chat, reply]));
  return (
    <Dialog
      wide
      title="What the model was given"
      description="Besides your question and the chat so far, it had only this of your documents."
      onClose={onClose}
    >
      {!value && !error && <Busy />}
      {error && <Note tone="error">{error}</Note>}
      {value?.passages.some(({ blocks }) => hasStanding(blocks, "struck", "hidden")) && (
        <Note>
          Text that is struck out, or hidden (in a dashed box), is shown in its place. The model was
          not given it.
        </Note>
      )}
      {value && (
        <Passages
          whole
          title="Given text"
          passages={withoutLoneHeaders(value.passages)}
          onOpen={onClose}
        />
      )}
      {value?.passages.length === 0 && <Note>Its documents are no longer in this chat.</Note>}
      {value && value.more_pages > 0 && (
        <Note>It also read {count(value.more_pages, "more page")}.</Note>
      )}
    </Dialog>
  );
}
