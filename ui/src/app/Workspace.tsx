import * as Dialog from "@radix-ui/react-dialog";
import { PanelLeft } from "lucide-react";
import { useEffect, useSyncExternalStore, type CSSProperties } from "react";
import { ChatPane } from "../chat/ChatPane";
import { refreshChats } from "../chat/chats";
import { keepPlace, resumePlace } from "../chat/leftOff";
import { SetupDialog } from "../chat/SetupDialog";
import { TemporaryBar } from "../chat/TemporaryBar";
import { resumeSummaries } from "../chat/turns";
import { DraftDialog } from "../check/DraftDialog";
import { CompareDialog } from "../compare/CompareDialog";
import { attempt } from "../controls/alerts";
import { IconButton } from "../controls/Button";
import { Splitter } from "../controls/Splitter";
import { useLoaded } from "../controls/useLoaded";
import { receiveOffers, refreshQueue } from "../documents/arrivals";
import { NewCollection } from "../documents/CollectionName";
import { DropOverlay } from "../documents/DropOverlay";
import { refreshLibrary } from "../documents/library";
import { DoctorDialog } from "../help/DoctorDialog";
import { AboutDialog, HelpDialog } from "../help/HelpDialog";
import { onOffers, onImports } from "../ipc/events";
import { refreshModels } from "../models/models";
import { KeepDialog } from "../notes/KeepDialog";
import { PrintSheet } from "../notes/PrintSheet";
import { watchForReading } from "../reply/readAhead";
import { ChecklistsDialog } from "../review/ChecklistsDialog";
import { NewReviewDialog } from "../review/NewReview";
import { ReviewPane } from "../review/ReviewPane";
import { refreshReviews, useReviews } from "../review/reviews";
import { ConnectionsDialog } from "../settings/ConnectionsDialog";
import { changeLayout, refreshPreferences, usePreferences } from "../settings/preferences";
import { SettingsDialog } from "../settings/SettingsDialog";
import { Sidebar } from "../sidebar/Sidebar";
import { MetersDialog } from "../status/MetersDialog";
import { StatusBar } from "../status/StatusBar";
import { PassphraseQuestion } from "../vault/PassphraseDialog";
import { useViewer } from "../viewer/place";
import { Viewer } from "../viewer/Viewer";
import { Palette } from "./Palette";
import { closePanel, showPanel, usePanel } from "./panels";
import { ScreenPane } from "./ScreenPane";
import { showCollection, useScreen } from "./screens";
import "./workspace.css";

/** The narrowest windows that hold two panes, and three. */
const TWO_PANES = 820;
const THREE_PANES = 1160;

export function Workspace() {
  const { error, value } = useLoaded(resumePlace);
  return (error ?? value) ? <Panes /> : null;
}

function Panes() {
  const place = useViewer((viewer) => viewer.place);
  const panes = useSyncExternalStore(onResize, countPanes);
  const review = useReviews((reviews) => reviews.open);
  const sought = useReviews((reviews) => reviews.sought);
  const screen = useScreen((shown) => shown.screen);
  const layout = usePreferences((preferences) => preferences.layout);
  const panel = usePanel((shown) => shown.panel);
  const hasRoom = panes > (place ? 2 : 1);
  const docked = hasRoom && !layout.sidebar_hidden;

  useEffect(() => onOffers(() => attempt(receiveOffers())), []);
  useEffect(() => onImports(() => attempt(refreshQueue())), []);
  useEffect(watchForReading, []);
  useEffect(keepPlace, []);
  useEffect(() => attempt(resumeSummaries()), []);
  useEffect(() => {
    refresh();
    // The command line shares the vault, and may have changed it meanwhile.
    addEventListener("focus", refresh);
    return () => removeEventListener("focus", refresh);
  }, []);

  const showSidebar = () =>
    hasRoom ? changeLayout({ sidebar_hidden: false }) : showPanel("drawer");
  const leading = !docked && (
    <IconButton icon={PanelLeft} label="Show chats and documents" onClick={showSidebar} />
  );
  const widths = {
    "--sidebar": `${layout.sidebar_width}px`,
    "--viewer": `${layout.viewer_percent}%`,
  };
  return (
    <div className="workspace">
      <TemporaryBar />
      <div
        className="panes"
        data-covered={panes === 1 && place !== null}
        style={widths as CSSProperties}
      >
        {docked && <Sidebar onGo={() => undefined} />}
        {docked && (
          <Splitter
            label="Width of the sidebar"
            value={layout.sidebar_width}
            range={[200, 360]}
            step={16}
            at={(x) => x}
            onChange={(sidebar_width) => changeLayout({ sidebar_width })}
          />
        )}
        {review ? (
          <ReviewPane
            key={`${review.id} ${sought?.row} ${sought?.column}`}
            {...{ review, sought, leading }}
            showsPage={panes > 1}
          />
        ) : screen ? (
          <ScreenPane screen={screen} leading={leading} />
        ) : (
          <ChatPane leading={leading} />
        )}
        {place && panes > 1 && (
          <Splitter
            label="Width of the page"
            value={layout.viewer_percent}
            range={[30, 65]}
            step={-3}
            at={(x) => 100 - (100 * x) / innerWidth}
            onChange={(viewer_percent) => changeLayout({ viewer_percent })}
          />
        )}
        {place && <Viewer place={place} />}
      </div>
      <StatusBar />
      <DropOverlay />
      {panel === "about" && <AboutDialog />}
      {panel === "checklists" && <ChecklistsDialog />}
      {panel === "collection" && (
        <NewCollection onMade={({ id }) => showCollection(id)} onClose={closePanel} />
      )}
      {panel === "compare" && <CompareDialog onClose={closePanel} />}
      {panel === "connections" && <ConnectionsDialog />}
      {panel === "doctor" && <DoctorDialog />}
      {panel === "draft" && <DraftDialog />}
      {panel === "drawer" && <Drawer />}
      {panel === "help" && <HelpDialog />}
      {panel === "meters" && <MetersDialog />}
      {panel === "palette" && <Palette />}
      {panel === "settings" && <SettingsDialog />}
      {panel === "setup" && <SetupDialog />}
      {panel === "table" && <NewReviewDialog onClose={closePanel} />}
      <KeepDialog />
      <PrintSheet />
      <PassphraseQuestion />
    </div>
  );
}

function onResize(notify: () => void) {
  addEventListener("resize", notify);
  return () => removeEventListener("resize", notify);
}

const countPanes = () => (innerWidth >= THREE_PANES ? 3 : innerWidth >= TWO_PANES ? 2 : 1);

function refresh() {
  attempt(
    Promise.all(
      [refreshChats, refreshLibrary, refreshModels, refreshReviews, refreshPreferences].map((one) =>
        one(),
      ),
    ),
  );
}

/** The sidebar of a window that has no room to dock it. */
function Drawer() {
  return (
    <Dialog.Root open onOpenChange={closePanel}>
      <Dialog.Portal>
        <Dialog.Overlay className="scrim" />
        <Dialog.Content
          className="drawer"
          aria-describedby={undefined}
          onCloseAutoFocus={() => {
            if (document.activeElement === document.body)
              document.querySelector<HTMLElement>(".chat-header button")?.focus();
          }}
        >
          <Dialog.Title className="unseen">Chats and documents</Dialog.Title>
          <Sidebar onGo={closePanel} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
