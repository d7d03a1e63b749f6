import { useCallback } from "react";
import { attempt } from "../controls/alerts";
import { Confirm } from "../controls/Dialog";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { commands, type Document } from "../ipc/bindings";
import { removeDocument } from "./library";

export function RemoveDialog({ document, onClose }: { document: Document; onClose: () => void }) {
  const { id, file } = document;
  const { value, error } = useLoaded(useCallback(() => commands.removal(id), [id]));
  if (!value && !error) return null;
  return (
    <Confirm
      title="Remove this document?"
      description={`Carrel’s copy of “${file}” is deleted, and citations of it will no longer open. Your own file is not touched.`}
      action="Remove"
      onConfirm={() => attempt(removeDocument(document))}
      onClose={onClose}
    >
      {error && <Note tone="error">{error}</Note>}
      {value && value.losses.length > 0 && <Note tone="warning">{value.losses.join(" ")}</Note>}
    </Confirm>
  );
}
