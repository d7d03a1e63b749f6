import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../controls/Button";
import type { Document } from "../ipc/bindings";
import { caveat } from "./describe";
import { ImportReport } from "./ImportReport";

/** The warning sign of an import that did not go wholly well. It opens the report. */
export function CaveatButton({ document, label }: { document: Document; label?: string }) {
  const [reporting, setReporting] = useState(false);
  return (
    <>
      {caveat(document) && (
        <IconButton
          className="caveat"
          icon={TriangleAlert}
          label={label ?? `Import report of ${document.file}`}
          onClick={() => setReporting(true)}
        />
      )}
      {reporting && <ImportReport document={document} onClose={() => setReporting(false)} />}
    </>
  );
}
