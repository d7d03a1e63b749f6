import { PromptDialog } from "../controls/PromptDialog";
import { commands, type Collection } from "../ipc/bindings";
import { changeLibrary } from "./library";

const NAMING = {
  label: "Name",
  description:
    "A collection keeps the documents of a matter or a project together, so that a chat can be about all of them.",
};

export function NewCollection(props: { onMade: (made: Collection) => void; onClose: () => void }) {
  return (
    <PromptDialog
      {...NAMING}
      title="New collection"
      action="Create"
      save={(name) => changeLibrary(commands.createCollection(name)).then(props.onMade)}
      onClose={props.onClose}
    />
  );
}

export function RenameCollection(props: { collection: Collection; onClose: () => void }) {
  return (
    <PromptDialog
      {...NAMING}
      title="Rename this collection"
      action="Rename"
      initial={props.collection.name}
      save={(name) => changeLibrary(commands.renameCollection(props.collection.id, name))}
      onClose={props.onClose}
    />
  );
}
