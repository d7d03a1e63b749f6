import { Server, Settings2 } from "lucide-react";
import { showPanel } from "../app/panels";
import type { ChatSetup } from "../ipc/bindings";
import { findModel, useModels } from "../models/models";

/** Above the composer: where the text goes, and what else is particular to this chat. */
export function SetupLine({ setup: { instructions, model, server } }: { setup: ChatSetup }) {
  const name = useModels(({ list }) => findModel(list, model)?.name ?? model);
  const who = server
    ? `Questions and document text are sent to ${server.url}`
    : name && `${name} answers`;
  const words = [who, instructions && "Has instructions"].filter(Boolean).join(" · ");
  return (
    words && (
      <button
        type="button"
        className="setup-line"
        data-remote={server !== null}
        title={instructions}
        onClick={() => showPanel("setup")}
      >
        {server ? <Server aria-hidden /> : <Settings2 aria-hidden />}
        {words}
      </button>
    )
  );
}
