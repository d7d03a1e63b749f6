import { useCallback } from "react";
import { useDesks } from "../chat/desks";
import { Note } from "../controls/Note";
import { useLoaded } from "../controls/useLoaded";
import { search } from "../ipc/commands";
import type { Hit } from "../ipc/types";
import { openPassage } from "../viewer/place";
import { ChatRow } from "./ChatRow";
import { excerpt } from "./excerpt";
import { Group } from "./Group";

export function SearchResults({ query, onGo }: { query: string; onGo: () => void }) {
  const entries = useDesks((desks) => desks.entries);
  const chats = entries.filter(({ title }) => title.toLowerCase().includes(query.toLowerCase()));
  const quick = useLoaded(
    useCallback(() => search(query, "keywords"), [query]),
    200,
  );
  const { value: full } = useLoaded(
    useCallback(async () => ({ query, hits: await search(query, "full") }), [query]),
    700,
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
      {hits && hits.length > 0 && (
        <Group heading="Passages">
          {hits.map((hit, index) => (
            <li key={index}>
              <button type="button" className="hit" onClick={() => open(hit)}>
                <span className="hit-place">
                  <span className="truncate">{hit.file}</span>
                  <span>p. {hit.page}</span>
                </span>
                <span className="hit-text">
                  {excerpt(hit.text, query).map((piece, at) =>
                    at % 2 ? <mark key={at}>{piece}</mark> : piece,
                  )}
                </span>
              </button>
            </li>
          ))}
        </Group>
      )}
      {quick.error && <Note tone="error">{quick.error}</Note>}
      {chats.length === 0 && full?.query === query && full.hits.length === 0 && (
        <p className="sidebar-empty" role="status">
          No chat title or passage matches “{query}”.
        </p>
      )}
    </div>
  );
}
