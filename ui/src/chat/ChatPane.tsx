import { Bookmark, CalendarDays, Ellipsis, FileDiff, Settings2 } from "lucide-react";
import type { ReactNode } from "react";
import { act } from "../app/actions";
import { showPanel } from "../app/panels";
import { IconButton } from "../controls/Button";
import { Menu } from "../controls/Menu";
import { Note } from "../controls/Note";
import { ArrivalNotes } from "../documents/ArrivalNotes";
import { DocumentChips } from "../documents/DocumentChips";
import { QueueBar } from "../documents/QueueBar";
import { ModelNeeded } from "../models/ModelNeeded";
import { useModels } from "../models/models";
import { Composer } from "./Composer";
import { changeDesk, currentDesk, isReady, useDesks } from "./desks";
import { exportItems } from "./exports";
import { SetupLine } from "./SetupLine";
import { Transcript } from "./Transcript";
import { Welcome } from "./Welcome";
import "./chat.css";

/** `leading` starts the header: the sidebar's button, in a narrow window. */
export function ChatPane({ leading }: { leading: ReactNode }) {
  const desk = useDesks(currentDesk);
  const list = useModels((models) => models.list);
  if (!desk) return null;

  const ready = isReady(desk, list);
  const begun = desk.reply !== null || Boolean(desk.chat?.messages.length);
  const documents = desk.chat?.documents.length ?? 0;
  const tasks = [
    { label: "Make a timeline", icon: CalendarDays, onSelect: () => act("timeline") },
    { label: "Compare two versions…", icon: FileDiff, onSelect: () => act("compare") },
  ];
  return (
    <main className="chat">
      <header className="chat-header">
        {leading}
        <DocumentChips desk={desk} />
        {(begun || documents > 0) && (
          <IconButton icon={Bookmark} label="Notes" onClick={() => act("notes")} />
        )}
        <Menu
          items={[
            ...tasks.slice(0, documents),
            {
              label: "Instructions and model…",
              icon: Settings2,
              onSelect: () => showPanel("setup"),
            },
            ...(begun && desk.chat ? exportItems(desk.chat.id) : []),
          ]}
        >
          <IconButton icon={Ellipsis} label="Options for this chat" />
        </Menu>
      </header>
      <QueueBar arrivals={desk.arrivals} welcoming={!begun} />
      <div key={desk.key} className="chat-body">
        <ArrivalNotes arrivals={desk.arrivals} mayFocus={desk.draft === ""} />
        {begun ? (
          <Transcript key={desk.sought} desk={desk} ready={ready} />
        ) : (
          <Welcome desk={desk} ready={ready} />
        )}
        <div className="chat-footer column">
          {!desk.chat?.setup.server && <ModelNeeded />}
          {desk.error && (
            <Note tone="error" onDismiss={() => changeDesk(desk.key, () => ({ error: null }))}>
              {desk.error}
            </Note>
          )}
          {desk.chat && <SetupLine setup={desk.chat.setup} />}
          <Composer desk={desk} ready={ready} begun={begun} />
        </div>
      </div>
    </main>
  );
}
