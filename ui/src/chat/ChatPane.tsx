import type { ReactNode } from "react";
import { Note } from "../controls/Note";
import { ArrivalNotes } from "../documents/ArrivalNotes";
import { DocumentChips } from "../documents/DocumentChips";
import { QueueBar } from "../documents/QueueBar";
import { ModelNeeded } from "../models/ModelNeeded";
import { useModels } from "../models/models";
import { Composer } from "./Composer";
import { changeDesk, currentDesk, mustWait, useDesks } from "./desks";
import { Transcript } from "./Transcript";
import { Welcome } from "./Welcome";
import "./chat.css";

/** `leading` starts the header: the sidebar's button, in a narrow window. */
export function ChatPane({ leading }: { leading: ReactNode }) {
  const desk = useDesks(currentDesk);
  const hasModel = useModels(({ list }) => Boolean(list?.active));
  if (!desk) return null;

  const ready = hasModel && !desk.reply && !mustWait(desk);
  const begun = desk.reply !== null || Boolean(desk.chat?.messages.length);
  return (
    <main className="chat">
      <header className="chat-header">
        {leading}
        <DocumentChips desk={desk} />
      </header>
      <QueueBar desk={desk} welcoming={!begun} />
      <div key={desk.key} className="chat-body">
        <ArrivalNotes desk={desk} />
        {begun ? <Transcript desk={desk} ready={ready} /> : <Welcome desk={desk} ready={ready} />}
        <div className="chat-footer column">
          <ModelNeeded />
          {desk.error && (
            <Note tone="error" onDismiss={() => changeDesk(desk.key, () => ({ error: null }))}>
              {desk.error}
            </Note>
          )}
          <Composer desk={desk} ready={ready} begun={begun} />
        </div>
      </div>
    </main>
  );
}
