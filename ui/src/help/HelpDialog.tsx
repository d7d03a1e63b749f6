import { ACTIONS } from "../app/actions";
import { closePanel } from "../app/panels";
import { keysInWords } from "../app/shortcuts";
import { Dialog } from "../controls/Dialog";
import { SENTENCES, VERSION } from "../ipc/bindings";
import "./help.css";

const JOBS = {
  "Read a document": "Drop it on the window, then summarize it or ask a question.",
  "Check an answer":
    "Click the place after a sentence to see its page, and the mark to learn what was checked.",
  "Work on a matter":
    "A collection holds its documents, chats, tables and notes. It can follow a folder.",
  "Ask many documents": "A review table puts the same questions to each, and exports to Excel.",
  "See what changed":
    "Choose “Compare with…” in a document’s menu. The two may be in different formats.",
  "Write a memo":
    "Keep replies, cells, changes and highlights as notes. Put them in order, and save them as Word.",
};

export function HelpDialog() {
  return (
    <Dialog
      wide
      title="Help"
      description="A model can be wrong, and so can the check of it. Read the page before you rely on an answer."
      onClose={closePanel}
    >
      <div className="help" role="region" aria-label="Tasks and keys" tabIndex={0}>
        <dl className="help-jobs">
          {Object.entries(JOBS).map(([job, how]) => (
            <div key={job}>
              <dt>{job}</dt>
              <dd>{how}</dd>
            </div>
          ))}
        </dl>
        <h3 className="eyebrow">Keys</h3>
        <dl className="help-keys">
          {ACTIONS.map(
            ({ id, label, keys }) =>
              keys && (
                <div key={id}>
                  <dt>{label.replace("…", "")}</dt>
                  <dd>
                    <kbd>{keysInWords(keys)}</kbd>
                  </dd>
                </div>
              ),
          )}
        </dl>
      </div>
    </Dialog>
  );
}

export function AboutDialog() {
  return (
    <Dialog
      title={`Carrel ${VERSION}`}
      description="Private work with your own documents."
      onClose={closePanel}
    >
      <p>
        Your documents, chats and notes are kept encrypted on this computer.{" "}
        {SENTENCES.when_carrel_connects}
      </p>
      <p className="hint">
        Carrel is free software, under the MIT or the Apache 2.0 licence. It runs models with
        llama.cpp and MLX. Each model has its own licence.
      </p>
    </Dialog>
  );
}
