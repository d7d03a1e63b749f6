import { FolderSync, Library, Plus } from "lucide-react";
import { showCollection, useChatIsHidden, useScreen } from "../app/screens";
import { scopeTo } from "../chat/chats";
import { currentDesk, useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import type { Collection } from "../ipc/bindings";
import { CollectionMenu } from "../matter/CollectionMenu";

export function CollectionRow({ collection, onGo }: { collection: Collection; onGo: () => void }) {
  const { id, name, documents, folder } = collection;
  const inUse = useDesks((desks) => currentDesk(desks)?.chat?.collection === id);
  const current = useScreen(({ screen }) => screen?.kind === "collection" && screen.id === id);
  const isHidden = useChatIsHidden();
  const open = () => {
    showCollection(id);
    onGo();
  };
  const scope = () => {
    attempt(scopeTo(useDesks.getState().current, id));
    onGo();
  };
  return (
    <li className="row">
      <button type="button" className="row-main" title={name} aria-current={current} onClick={open}>
        {folder ? <FolderSync aria-hidden /> : <Library aria-hidden />}
        <span className="truncate">{name}</span>
        <span className="row-count">{documents.length}</span>
      </button>
      <CollectionMenu
        className="row-more"
        collection={collection}
        first={
          inUse || isHidden ? [] : [{ label: "Use in this chat", icon: Plus, onSelect: scope }]
        }
        onGo={onGo}
      />
    </li>
  );
}
