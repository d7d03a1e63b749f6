import type { ReactNode } from "react";
import { ComparePane } from "../compare/ComparePane";
import { LibraryPane } from "../matter/LibraryPane";
import { MatterPane } from "../matter/MatterPane";
import { ChatNotesPane } from "../notes/ChatNotesPane";
import type { Screen } from "./screens";

/** `leading` starts the header: the sidebar's button, in a narrow window. */
export function ScreenPane({ screen, leading }: { screen: Screen; leading: ReactNode }) {
  switch (screen.kind) {
    case "library":
      return <LibraryPane leading={leading} />;
    case "collection":
      return <MatterPane key={screen.id} {...screen} leading={leading} />;
    case "notes":
      return <ChatNotesPane key={screen.chat} {...screen} leading={leading} />;
    case "comparison":
      return <ComparePane key={screen.old.id + screen.new.id} screen={screen} leading={leading} />;
  }
}
