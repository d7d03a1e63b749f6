import { MessageSquare, Plus, SquarePen, Table2, type LucideIcon } from "lucide-react";
import { useEffect, useState, type KeyboardEvent, type ReactNode } from "react";
import { Pane } from "../app/Pane";
import { showScreen, TABS, type Tab } from "../app/screens";
import { openChat } from "../chat/chats";
import { useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { useCollection } from "../documents/library";
import { QueueBar } from "../documents/QueueBar";
import { NoteList } from "../notes/NoteList";
import { NewReviewDialog } from "../review/NewReview";
import { openReview, useReviews } from "../review/reviews";
import { CollectionMenu, startChatAbout } from "./CollectionMenu";
import { MatterDocuments } from "./MatterDocuments";
import "./matter.css";

interface Props {
  id: string;
  tab: Tab;
  note?: number;
  leading: ReactNode;
}

/** A collection's home: its documents, chats, tables and notes. */
export function MatterPane({ id, tab, note, leading }: Props) {
  const collection = useCollection(id);
  const chats = useDesks((desks) => desks.entries).filter((entry) => entry.collection === id);
  const tables = useReviews((reviews) => reviews.entries).filter(
    (entry) => entry.collection === id,
  );
  const [asking, setAsking] = useState(false);
  const isGone = !collection;
  useEffect(() => {
    if (isGone) showScreen(null);
  }, [isGone]);
  if (!collection) return null;

  const counts: Partial<Record<Tab, number>> = {
    Documents: collection.documents.length,
    Chats: chats.length,
    Tables: tables.length,
  };
  const onKeyDown = ({ key, currentTarget }: KeyboardEvent) => {
    const step = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[key];
    const next =
      step && currentTarget.parentElement?.children[(TABS.indexOf(tab) + step) % TABS.length];
    if (!(next instanceof HTMLElement)) return;
    next.focus();
    next.click();
  };
  const actions = (
    <>
      <Button
        look="primary"
        icon={SquarePen}
        aria-label={`Ask about ${collection.name}`}
        onClick={() => attempt(startChatAbout(id))}
      >
        Ask
      </Button>
      <CollectionMenu collection={collection} />
    </>
  );
  return (
    <Pane title={collection.name} {...{ leading, actions }}>
      <QueueBar arrivals={[]} welcoming={false} />
      <div className="tabs" role="tablist" aria-label="In this collection">
        {TABS.map((one) => (
          <button
            key={one}
            type="button"
            role="tab"
            aria-selected={one === tab}
            tabIndex={one === tab ? 0 : -1}
            onKeyDown={onKeyDown}
            onClick={() => showScreen({ kind: "collection", id, tab: one })}
          >
            {one} {Boolean(counts[one]) && <span className="row-count">{counts[one]}</span>}
          </button>
        ))}
      </div>
      <div className="chat-body" role="tabpanel" aria-label={tab}>
        {tab === "Documents" && <MatterDocuments collection={collection} />}
        {tab === "Chats" && (
          <Entries
            entries={chats}
            icon={MessageSquare}
            open={openChat}
            empty="A chat about this collection answers from all of its documents."
          />
        )}
        {tab === "Tables" && (
          <Entries
            entries={tables}
            icon={Table2}
            open={openReview}
            empty="A review table puts the same questions to each document."
          >
            <Button icon={Plus} onClick={() => setAsking(true)}>
              New review table
            </Button>
          </Entries>
        )}
        {tab === "Notes" && <NoteList matter={{ kind: "collection", id }} sought={note} />}
      </div>
      {asking && <NewReviewDialog collection={id} onClose={() => setAsking(false)} />}
    </Pane>
  );
}

interface EntriesProps {
  entries: { id: string; title: string }[];
  icon: LucideIcon;
  open: (id: string) => Promise<unknown>;
  empty: string;
  /** A button to make one more. */
  children?: ReactNode;
}

function Entries({ entries, icon: Icon, open, empty, children }: EntriesProps) {
  return (
    <div className="pane-body entries">
      {entries.length === 0 && <p className="pane-empty">{empty}</p>}
      <ul className="listing">
        {entries.map(({ id, title }) => (
          <li key={id}>
            <button type="button" className="listing-main" onClick={() => attempt(open(id))}>
              <Icon aria-hidden />
              <span className="truncate">{title}</span>
            </button>
          </li>
        ))}
      </ul>
      {children}
    </div>
  );
}
