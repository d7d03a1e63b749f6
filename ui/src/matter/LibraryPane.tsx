import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Pane } from "../app/Pane";
import { Button } from "../controls/Button";
import { AddMenu } from "../documents/AddMenu";
import { useLibrary } from "../documents/library";
import { QueueBar } from "../documents/QueueBar";
import { commands } from "../ipc/bindings";
import { count } from "../words/quantities";
import { DocumentList } from "./DocumentList";

export function LibraryPane({ leading }: { leading: ReactNode }) {
  const library = useLibrary();
  return (
    <Pane
      title="All documents"
      leading={leading}
      actions={<span className="hint">{count(library.length, "document")}</span>}
    >
      <QueueBar arrivals={[]} welcoming={false} />
      <DocumentList
        documents={library}
        empty="Drop files or a folder here."
        tools={
          <AddMenu pick={commands.pickFiles}>
            <Button icon={Plus}>Add</Button>
          </AddMenu>
        }
      />
    </Pane>
  );
}
