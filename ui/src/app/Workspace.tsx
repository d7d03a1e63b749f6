import * as Dialog from "@radix-ui/react-dialog";
import { PanelLeft } from "lucide-react";
import { useEffect, useState, useSyncExternalStore } from "react";
import { ChatPane } from "../chat/ChatPane";
import { newChat, refreshChats } from "../chat/chats";
import { resumeSummaries } from "../chat/turns";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { receiveOffers } from "../documents/arrivals";
import { DropOverlay } from "../documents/DropOverlay";
import { refreshLibrary } from "../documents/library";
import { onOffers, pickFiles } from "../ipc/commands";
import { refreshModels } from "../models/models";
import { watchForReading } from "../reply/readAhead";
import { ReviewPane } from "../review/ReviewPane";
import { refreshReviews, useReviews } from "../review/reviews";
import { Sidebar } from "../sidebar/Sidebar";
import { StatusBar } from "../status/StatusBar";
import { closeViewer, useViewer } from "../viewer/place";
import { Viewer } from "../viewer/Viewer";
import { isShortcut } from "./shortcuts";
import "./workspace.css";

/** The narrowest windows that hold two panes, and three. */
const TWO_PANES = 820;
const THREE_PANES = 1160;

export function Workspace() {
  const place = useViewer((viewer) => viewer.place);
  const panes = useSyncExternalStore(onResize, countPanes);
  const review = useReviews((reviews) => reviews.open);
  const docked = panes > (place ? 2 : 1);

  useEffect(() => onOffers(() => attempt(receiveOffers())), []);
  useEffect(watchForReading, []);
  useEffect(() => attempt(resumeSummaries()), []);
  useEffect(() => {
    refresh();
    // The command line shares the vault, and may have changed it meanwhile.
    addEventListener("focus", refresh);
    addEventListener("keydown", onShortcut);
    return () => {
      removeEventListener("focus", refresh);
      removeEventListener("keydown", onShortcut);
    };
  }, []);

  return (
    <div className="workspace">
      <div className="panes" data-covered={panes === 1 && place !== null}>
        {docked && <Sidebar onGo={() => undefined} />}
        {review ? (
          <ReviewPane review={review} leading={!docked && <Drawer />} />
        ) : (
          <ChatPane leading={!docked && <Drawer />} />
        )}
        {place && <Viewer key={place.document} place={place} />}
      </div>
      <StatusBar />
      <DropOverlay />
    </div>
  );
}

function onResize(notify: () => void) {
  addEventListener("resize", notify);
  return () => removeEventListener("resize", notify);
}

const countPanes = () => (innerWidth >= THREE_PANES ? 3 : innerWidth >= TWO_PANES ? 2 : 1);

function refresh() {
  attempt(Promise.all([refreshChats(), refreshLibrary(), refreshModels(), refreshReviews()]));
}

function onShortcut(event: KeyboardEvent) {
  if (!isShortcut(event) || event.repeat || !["n", "o"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "o") {
    attempt(pickFiles());
  } else {
    newChat();
    closeViewer();
  }
}

/** The sidebar of a window that has no room to dock it. */
function Drawer() {
  const [open, setOpen] = useState(false);
  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger asChild>
        <IconButton icon={PanelLeft} label="Show chats and documents" />
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="scrim" />
        <Dialog.Content className="drawer" aria-describedby={undefined}>
          <Dialog.Title className="unseen">Chats and documents</Dialog.Title>
          <Sidebar onGo={() => setOpen(false)} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
