import * as Radix from "@radix-ui/react-dialog";
import { Command } from "cmdk";
import { useRef, useState } from "react";
import { openChat } from "../chat/chats";
import { useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { useCollections, useLibrary } from "../documents/library";
import { openReview, useReviews } from "../review/reviews";
import { closeViewer, openDocument } from "../viewer/place";
import { act, ACTIONS } from "./actions";
import { closePanel } from "./panels";
import { showCollection } from "./screens";
import { keysInWords } from "./shortcuts";
import "./palette.css";

interface Entry {
  id: string;
  label: string;
  keys?: string;
  run: () => void;
}

const MOST_OF_A_KIND = 30;

export function Palette() {
  const [query, setQuery] = useState("");
  const [opener] = useState(() => document.activeElement);
  const chosen = useRef<Entry>(null);
  const chats = useDesks((desks) => desks.entries);
  const documents = useLibrary();
  const collections = useCollections();
  const tables = useReviews((reviews) => reviews.entries);
  const groups: Record<string, Entry[]> = {
    Commands: ACTIONS.filter(({ id }) => id !== "palette").map((action) => ({
      ...action,
      run: () => act(action.id),
    })),
    Chats: chats.map(({ id, title }) => ({
      id,
      label: title,
      run: () => attempt(openChat(id).then(closeViewer)),
    })),
    Collections: collections.map(({ id, name }) => ({
      id,
      label: name,
      run: () => showCollection(id),
    })),
    Tables: tables.map(({ id, title }) => ({
      id,
      label: title,
      run: () => attempt(openReview(id).then(closeViewer)),
    })),
    Documents: documents.map((one) => ({
      id: one.id,
      label: one.file,
      run: () => openDocument(one),
    })),
  };
  const words = query.toLowerCase().split(/\s+/);
  const matches = ({ label }: Entry) => words.every((word) => label.toLowerCase().includes(word));
  // The choice acts once the focus is back, so a dialog that it opens returns there.
  const onGone = () => {
    if (opener instanceof HTMLElement) opener.focus();
    chosen.current?.run();
    chosen.current = null;
  };
  const choose = (entry: Entry) => {
    chosen.current = entry;
    closePanel();
  };
  const shown = Object.entries(groups)
    .map(([heading, entries]) => ({
      heading,
      entries: entries
        .filter(matches)
        .slice(0, heading === "Commands" ? undefined : MOST_OF_A_KIND),
    }))
    .filter(({ entries }) => entries.length > 0);
  return (
    <Radix.Root open onOpenChange={closePanel}>
      <Radix.Portal>
        <Radix.Overlay className="scrim" />
        <Radix.Content
          className="dialog palette"
          aria-describedby={undefined}
          onCloseAutoFocus={onGone}
        >
          <Radix.Title className="unseen">Commands and chats</Radix.Title>
          <Command
            label="Find a command, a chat or a document"
            shouldFilter={false}
            vimBindings={false}
            loop
          >
            <Command.Input
              placeholder="Find a command, a chat or a document"
              value={query}
              onValueChange={setQuery}
            />
            <Command.List label="Matches">
              {shown.map(({ heading, entries }) => (
                <Command.Group key={heading} heading={heading}>
                  {entries.map((entry) => (
                    <Command.Item key={entry.id} value={entry.id} onSelect={() => choose(entry)}>
                      <span className="truncate">{entry.label}</span>
                      {entry.keys && <kbd>{keysInWords(entry.keys)}</kbd>}
                    </Command.Item>
                  ))}
                </Command.Group>
              ))}
            </Command.List>
            {shown.length === 0 && (
              <p className="hint" role="status">
                Nothing matches.
              </p>
            )}
          </Command>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
