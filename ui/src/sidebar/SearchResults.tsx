import { useCallback, useState } from "react";
import { openMessage } from "../chat/chats";
import { useDesks } from "../chat/desks";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { commands, type Hit } from "../ipc/bindings";
import { openPassage } from "../viewer/place";
import { ChatRow } from "./ChatRow";
import { excerpt } from "./excerpt";
import { Group } from "./Group";

/** So many messages leave the passages in view. */
const FEW = 4;

export function SearchResults({ query, onGo }: { query: string; onGo: () => void }) {
  const entries = useDesks((desks) => desks.entries);
  const chats = entries.filter(({ title }) => title.toLowerCase().includes(query.toLowerCase()));
  const [all, setAll] = useState(false);
  const quick = useLoaded(
    useCallback(() => commands.search(query, "keywords"), [query]),
    200,
  );
  const { value: full } = useLoaded(
    useCallback(async () => ({ query, hits: await commands.search(query, "full") }), [query]),
    700,
  );
  const { value: messages = [] } = useLoaded(
    useCallback(() => commands.searchChats(query), [query]),
    200,
  );
  const hits = full?.query === query ? full.hits : quick.value;
  const open = (hit: Hit) => {
    openPassage({ ...hit, quote: hit.text });
    onGo();
  };
  return (
    <div className="sidebar-list">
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
      {chats.length + messages.length === 0 && full?.query === query && full.hits.length === 0 && (
        <p className="sidebar-empty" role="status">
          No chat or passage matches “{query}”.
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
