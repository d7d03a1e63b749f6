import { useEffect, useId, useState, type SubmitEvent } from "react";
import { closePanel } from "../app/panels";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Choice } from "../controls/Choice";
import { Dialog } from "../controls/Dialog";
import { Field } from "../controls/Field";
import { Note } from "../controls/Note";
import { commands, type Server } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { findModel, isInstalled, useModels } from "../models/models";
import { change, stopFilling, useReviews } from "../review/reviews";
import { setUpChat } from "./chats";
import { currentDesk, useDesks } from "./desks";

/** No model's id is empty, or has a space. */
const USUAL = "";
const SERVER = "own server";

export function SetupDialog() {
  const desk = useDesks(currentDesk);
  const list = useModels((models) => models.list);
  const table = useReviews(({ open }) => open);
  const setup = table ? table.setup : desk?.chat?.setup;
  const [instructions, setInstructions] = useState(setup?.instructions ?? "");
  const [author, setAuthor] = useState(setup?.server ? SERVER : (setup?.model ?? USUAL));
  const [server, setServer] = useState<Server>(
    setup?.server ?? { url: "", model: "", context: 8192 },
  );
  const [key, setKey] = useState<string | null>(null);
  const [error, setError] = useState<string | null>(null);
  const id = useId();
  useEffect(
    () =>
      attempt(
        commands.lastServer().then((last) => setServer((now) => (now.url ? now : (last ?? now)))),
      ),
    [],
  );
  if (!desk) return null;

  const remote = author === SERVER;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const model = remote || author === USUAL ? null : author;
    const chosen = { instructions, model, server: remote ? server : null };
    // A fill that is under way would go on with whoever it began with.
    const setUpTable = (table: string) =>
      change(commands.setReviewSetup(table, chosen, key).then(() => stopFilling(table)));
    (table ? setUpTable(table.id) : setUpChat(desk.key, chosen, key)).then(
      closePanel,
      (thrown: unknown) => setError(toError(thrown).message),
    );
  };
  const inWords = (one: string) =>
    one === USUAL
      ? "The model in use"
      : one === SERVER
        ? "My own server"
        : (findModel(list, one)?.name ?? one);
  return (
    <Dialog
      wide
      title="Instructions and model"
      description={
        table
          ? "For this table only, from its next cell on."
          : "For this chat only, from its next question on."
      }
      onClose={closePanel}
    >
      <form className="dialog-form" onSubmit={submit}>
        <div className="field">
          <label htmlFor={id}>Instructions</label>
          <textarea
            id={id}
            rows={3}
            placeholder="Such as: Answer in German, for a reader who is not a lawyer."
            value={instructions}
            onChange={({ target }) => setInstructions(target.value)}
          />
        </div>
        <Choice
          label="Who answers"
          value={author}
          among={[
            USUAL,
            ...(list?.models.filter(isInstalled).map((model) => model.id) ?? []),
            SERVER,
          ]}
          inWords={inWords}
          onChange={setAuthor}
        />
        {remote && (
          <>
            <Note tone="warning">
              {table ? "This table’s questions" : "This chat’s questions, its history"} and the text
              of its documents will be sent to this server.
              {server.url.trim().startsWith("http:") && " With http, they travel unencrypted."}
            </Note>
            <div className="field-pair">
              <Field
                label="Address"
                placeholder="http://192.168.1.20:8080/v1"
                value={server.url}
                onChange={(url) => setServer({ ...server, url })}
              />
              <Field
                label="Model’s name"
                value={server.model}
                onChange={(model) => setServer({ ...server, model })}
              />
              <Field
                label="Key, if it takes one"
                type="password"
                placeholder="Kept once it is given"
                value={key ?? ""}
                onChange={setKey}
              />
              <Field
                label="Context, in tokens"
                inputMode="numeric"
                value={server.context || ""}
                onChange={(text) =>
                  setServer({ ...server, context: Number(text.replace(/\D/g, "").slice(0, 8)) })
                }
              />
            </div>
          </>
        )}
        {error && <Note tone="error">{error}</Note>}
        <div className="dialog-actions">
          <Button onClick={closePanel}>Cancel</Button>
          <Button type="submit" look="primary">
            {remote ? "Use this server" : "Save"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
