import { EyeOff, Search, SquarePen, X } from "lucide-react";
import { useRef, useState } from "react";
import { newChat } from "../chat/chats";
import { useDesks } from "../chat/desks";
import { beginTemporaryChat, useTemporary } from "../chat/temporary";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { closeViewer } from "../viewer/place";
import { ChatRow } from "./ChatRow";
import { groupByDay } from "./days";
import { Group } from "./Group";
import { LibraryList } from "./LibraryList";
import { ReviewList } from "./ReviewList";
import { SearchResults } from "./SearchResults";
import "./sidebar.css";

/** `onGo` hears that the user went somewhere, so that a drawer can close. */
export function Sidebar({ onGo }: { onGo: () => void }) {
  const [query, setQuery] = useState("");
  const input = useRef<HTMLInputElement>(null);
  const clear = () => {
    setQuery("");
    input.current?.focus();
  };
  const start = () => {
    newChat();
    closeViewer();
    setQuery("");
    onGo();
  };
  return (
    <nav className="sidebar" aria-label="Chats and documents">
      <div className="sidebar-top">
        <div className="search" role="search">
          <Search aria-hidden />
          <input
            ref={input}
            aria-label="Search chats and documents"
            placeholder="Search"
            autoComplete="off"
            spellCheck={false}
            value={query}
            onChange={({ target }) => setQuery(target.value)}
            onKeyDown={({ key }) => {
              if (key === "Escape") clear();
            }}
          />
          {query && <IconButton icon={X} label="Clear the search" onClick={clear} />}
        </div>
        <div className="sidebar-new">
          <button type="button" className="new-chat" onClick={start}>
            <SquarePen aria-hidden />
            New chat
          </button>
          <IconButton
            icon={EyeOff}
            label="New temporary chat"
            onClick={() => attempt(beginTemporaryChat())}
          />
        </div>
      </div>
      {query.trim() ? <SearchResults query={query.trim()} onGo={onGo} /> : <Shelves onGo={onGo} />}
    </nav>
  );
}

function Shelves({ onGo }: { onGo: () => void }) {
  const entries = useDesks((desks) => desks.entries);
  const temporary = useTemporary();
  return (
    <>
      <div className="sidebar-list">
        {entries.length === 0 && (
          <p className="sidebar-empty">
            {temporary
              ? "Your own chats come back when this one ends."
              : "Your chats will be kept here, encrypted."}
          </p>
        )}
        <ReviewList onGo={onGo} />
        {groupByDay(entries, new Date()).map(([day, chats]) => (
          <Group key={day} heading={day}>
            {chats.map((entry) => (
              <ChatRow key={entry.id} entry={entry} onGo={onGo} />
            ))}
          </Group>
        ))}
      </div>
      <LibraryList onGo={onGo} />
    </>
  );
}
