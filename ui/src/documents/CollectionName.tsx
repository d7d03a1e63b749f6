import { useState, type SubmitEvent } from "react";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Field } from "../controls/Field";
import { toError } from "../ipc/error";
import { createCollection, renameCollection } from "../ipc/library";
import type { Collection } from "../ipc/types";
import { changeLibrary } from "./library";

export function NewCollection(props: { onMade: (made: Collection) => void; onClose: () => void }) {
  return (
    <NameDialog
      title="New collection"
      action="Create"
      initial=""
      save={(name) => changeLibrary(createCollection(name)).then(props.onMade)}
      onClose={props.onClose}
    />
  );
}

export function RenameCollection(props: { collection: Collection; onClose: () => void }) {
  return (
    <NameDialog
      title="Rename this collection"
      action="Rename"
      initial={props.collection.name}
      save={(name) => changeLibrary(renameCollection(props.collection.id, name))}
      onClose={props.onClose}
    />
  );
}

interface Props {
  title: string;
  action: string;
  initial: string;
  save: (name: string) => Promise<unknown>;
  onClose: () => void;
}

function NameDialog({ title, action, initial, save, onClose }: Props) {
  const [name, setName] = useState(initial);
  const [error, setError] = useState<string | null>(null);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    save(name).then(onClose, (thrown: unknown) => setError(toError(thrown).message));
  };
  return (
    <Dialog
      title={title}
      description="A collection keeps the documents of a matter or a project together, so that a chat can be about all of them."
      onClose={onClose}
    >
      <form className="dialog-form" onSubmit={submit}>
        <Field label="Name" value={name} error={error} onChange={setName} />
        <div className="dialog-actions">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={!name.trim()}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
