import { useState } from "react";
import { matterOnScreen, showComparison } from "../app/screens";
import { currentDesk, useDesks } from "../chat/desks";
import { Choice } from "../controls/Choice";
import { FormDialog } from "../controls/FormDialog";
import { membersOf, useCollections, useLibrary } from "../documents/library";
import { listed } from "../documents/listing";
import type { Document } from "../ipc/bindings";

/** Those of the matter on screen, or all if that has no two. */
function candidates(): Document[] {
  const [matter, library] = [matterOnScreen(), useLibrary.getState()];
  const collection = useCollections.getState().find(({ id }) => id === matter?.id);
  const chat = currentDesk(useDesks.getState())?.chat;
  const own = collection
    ? membersOf(collection, library).reverse()
    : chat?.id === matter?.id
      ? chat?.documents
      : [];
  const ids = new Set(own?.map(({ id }) => id));
  const others = library.filter(({ id }) => !ids.has(id));
  return [...(own ?? []), ...listed(others, { filter: "", format: "", order: "Name" })];
}

/** With a `first`, that is offered as the old version. */
export function CompareDialog({ first, onClose }: { first?: Document; onClose: () => void }) {
  const [all] = useState(() => new Map(candidates().map((document) => [document.id, document])));
  const ids = [...all.keys()];
  const [oldId, setOld] = useState(first?.id ?? ids[0] ?? "");
  const [newId, setNew] = useState(ids.find((id) => id !== oldId) ?? "");
  const [old, next] = [all.get(oldId), all.get(newId)];
  const choice = { among: ids, inWords: (id: string) => all.get(id)?.file ?? "None" };
  return (
    <FormDialog
      title="Compare two versions"
      description={
        all.size < 2
          ? "Add both versions to Carrel first."
          : "They may be in different formats. Layout and numbering don’t count as changes."
      }
      action="Compare"
      disabled={!old || !next || old === next}
      save={() => old && next && showComparison(old, next)}
      onClose={onClose}
    >
      <Choice label="Old version" value={oldId} onChange={setOld} {...choice} />
      <Choice label="New version" value={newId} onChange={setNew} {...choice} />
    </FormDialog>
  );
}
