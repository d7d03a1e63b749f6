import { useCallback, useMemo, useState } from "react";
import { matterOnScreen, showNotes } from "../app/screens";
import { openMessage } from "../chat/chats";
import { useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Choice } from "../controls/Choice";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { useCollections } from "../documents/library";
import { commands, type Hit, type Matter } from "../ipc/bindings";
import { openReview } from "../review/reviews";
import { openPassage } from "../viewer/place";
import { ChatRow } from "./ChatRow";
import { excerpt } from "./excerpt";
import { Group } from "./Group";

/** So many messages leave the passages in view. */
const FEW = 4;

export function SearchResults({ query, onGo }: { query: string; onGo: () => void }) {
  const entries = useDesks((desks) => desks.entries);
  const collections = useCollections();
  const [here] = useState(matterOnScreen);
  const [scope, setScope] = useState("");
  const within = useMemo(
    (): Matter | null =>
      scope === here?.id ? here : scope ? { kind: "collection", id: scope } : null,
    [scope, here],
  );
  const scopes = [
    "",
    ...(here?.kind === "chat" ? [here.id] : []),
    ...collections.map(({ id }) => id),
  ];
  const scopeName = (one: string) =>
    collections.find(({ id }) => id === one)?.name ?? (one ? "This chat" : "Everything");
  const chats = entries.filter(
    ({ id, collection, title }) =>
      title.toLowerCase().includes(query.toLowerCase()) && ["", id, collection].includes(scope),
  );
  const [all, setAll] = useState(false);
  const quick = useLoaded(
    useCallback(
      () =>
        Promise.all([
          commands.search(query, "keywords", within),
          commands.searchChats(query, within),
          commands.searchNotes(query, within),
          commands.searchCells(query, within),
        ]),
      [query, within],
    ),
    200,
  );
  const { value: full } = useLoaded(
    useCallback(
      async () => ({ query, within, hits: await commands.search(query, "full", within) }),
      [query, within],
    ),
    700,
  );
  const [byKeywords, messages = [], notes = [], cells = []] = quick.value ?? [];
  const isFull = full?.query === query && full.within === within;
  const hits = isFull ? full.hits : byKeywords;
  const others = chats.length + messages.length + notes.length + cells.length;
  const open = (hit: Hit) => {
    openPassage({ ...hit, quote: hit.text });
    onGo();
  };
  return (
    <div className="sidebar-list">
      {scopes.length > 1 && (
        <Choice
          label="Search in"
          value={scope}
          among={scopes}
          inWords={scopeName}
          onChange={setScope}
        />
      )}
      {notes.length > 0 && (
        <Group heading="Notes">
          {notes.map(({ id, matter, title, quote, body, comment }) => (
            <Found
              key={id}
              name={title || (quote?.file ?? "Note")}
              text={[quote?.quote, body.text, comment].join(" ")}
              query={query}
              onClick={() => {
                showNotes(matter, id);
                onGo();
              }}
            />
          ))}
        </Group>
      )}
      {chats.length > 0 && (
        <Group heading="Chats">
          {chats.map((entry) => (
            <ChatRow key={entry.id} entry={entry} onGo={onGo} />
          ))}
        </Group>
      )}
      {messages.length > 0 && (
        <Group heading="Messages">
          {messages.slice(0, all ? undefined : FEW).map(({ chat, title, message, text }) => (
            <Found
              key={message}
              name={title}
              text={text}
              query={query}
              onClick={() => {
                attempt(openMessage(chat, message));
                onGo();
              }}
            />
          ))}
          {!all && messages.length > FEW && (
            <li>
              <Button look="quiet" className="sidebar-more" onClick={() => setAll(true)}>
                Show more
              </Button>
            </li>
          )}
        </Group>
      )}
      {cells.length > 0 && (
        <Group heading="Cells">
          {cells.map(({ table, row, column, file, heading, text }) => (
            <Found
              key={`${row} ${column}`}
              name={file}
              place={heading}
              {...{ text, query }}
              onClick={() => {
                attempt(openReview(table, { row, column }));
                onGo();
              }}
            />
          ))}
        </Group>
      )}
      {hits && hits.length > 0 && (
        <Group heading="Passages">
          {hits.map((hit, index) => (
            <Found
              key={index}
              name={hit.file}
              place={hit.place}
              text={hit.text}
              query={query}
              onClick={() => open(hit)}
            />
          ))}
        </Group>
      )}
      {quick.error && <Note tone="error">{quick.error}</Note>}
      {others === 0 && isFull && full.hits.length === 0 && (
        <p className="sidebar-empty" role="status">
          Nothing matches “{query}”.
        </p>
      )}
    </div>
  );
}

function Found(props: {
  name: string;
  place?: string;
  text: string;
  query: string;
  onClick: () => void;
}) {
  return (
    <li>
      <button type="button" className="hit" onClick={props.onClick}>
        <span className="hit-place">
          <span className="truncate">{props.name}</span>
          <span className="truncate">{props.place}</span>
        </span>
        <span className="hit-text">
          {excerpt(props.text, props.query).map((piece, at) =>
            at % 2 ? <mark key={at}>{piece}</mark> : piece,
          )}
        </span>
      </button>
    </li>
  );
}
