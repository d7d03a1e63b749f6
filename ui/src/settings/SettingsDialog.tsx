import { useEffect, useState, type ReactNode } from "react";
import { closePanel } from "../app/panels";
import { Button } from "../controls/Button";
import { Choice } from "../controls/Choice";
import { Dialog } from "../controls/Dialog";
import { Note } from "../controls/Note";
import { showToast } from "../controls/toasts";
import { commands, type Settings } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { backUp, LEAVES_KEYCHAIN, withPassphrase } from "../vault/guarding";
import { NewCodeDialog } from "../vault/NewCodeDialog";
import { PassphraseDialog } from "../vault/PassphraseDialog";
import { count, fileSize } from "../words/quantities";
import { changeLayout, usePreferences, ZOOMS } from "./preferences";
import "./settings.css";

const QUOTAS = [0, 1, 2, 5, 10, 20, 50].map((gigabytes) => gigabytes * 1e9);
const IDLE_TIMES = [1, 5, 15, 30, 60, 240].map((minutes) => minutes * 60);

const quota = (bytes: number) => (bytes === 0 ? "Keep nothing" : fileSize(bytes).replace(".0", ""));

function duration(seconds: number) {
  if (seconds === 0) return "Never";
  if (seconds % 3600 === 0) return count(seconds / 3600, "hour");
  return seconds % 60 === 0 ? count(seconds / 60, "minute") : count(seconds, "second");
}

async function load() {
  const [settings, bytes, passphrase] = await Promise.all([
    commands.getSettings(),
    commands.cacheBytes(),
    commands.hasPassphrase(),
  ]);
  return { settings, bytes, passphrase };
}

export function SettingsDialog() {
  const [stored, setStored] = useState<Awaited<ReturnType<typeof load>> | null>(null);
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);
  const [choosing, setChoosing] = useState(false);
  const [renewing, setRenewing] = useState<"code" | "key" | null>(null);
  const zoom = usePreferences(({ layout }) => layout.zoom_percent);
  useEffect(() => {
    load().then(setStored, (thrown: unknown) => setError(toError(thrown).message));
  }, []);
  const apply = (work: Promise<unknown>) => {
    setError(null);
    setBusy(true);
    void work
      .finally(async () => setStored(await load()))
      .catch((thrown: unknown) => setError(toError(thrown).message))
      .finally(() => setBusy(false));
  };
  const change = (some: Partial<Settings>) => {
    if (!stored) return;
    const settings = { ...stored.settings, ...some };
    setStored({ ...stored, settings });
    apply(
      withPassphrase(`Locking takes one. ${LEAVES_KEYCHAIN}`, () => commands.setSettings(settings)),
    );
  };
  const onChosen = (chosen: boolean) => {
    setChoosing(false);
    if (chosen) showToast({ text: "The passphrase is set." });
    apply(Promise.resolve());
  };
  return (
    <Dialog wide title="Settings" description="Changes take effect at once." onClose={closePanel}>
      {error && <Note tone="error">{error}</Note>}
      {stored && (
        <>
          <Section
            title="What the model has read"
            about="Carrel keeps this, encrypted, so that the model need not read a document again. Clearing it leaves your chats and documents as they are."
          >
            <div className="setting">
              <span role="status">
                {stored.bytes === 0 ? "Nothing is kept now" : `${fileSize(stored.bytes)} kept now`}
              </span>
              <Button
                aria-disabled={stored.bytes === 0 || busy}
                onClick={() => apply(commands.clearCache())}
              >
                Clear
              </Button>
            </div>
            <Choice
              label="Most disk space to use"
              value={stored.settings.cache_quota_bytes}
              among={QUOTAS}
              inWords={quota}
              onChange={(cache_quota_bytes) => change({ cache_quota_bytes })}
            />
            <Choice
              label="Give the model’s memory back after"
              value={stored.settings.idle_seconds}
              among={IDLE_TIMES}
              inWords={duration}
              onChange={(idle_seconds) => change({ idle_seconds })}
            />
          </Section>
          <Section
            title="Your vault"
            about="Locking ends the model and closes your chats and documents until you give the passphrase. A backup is one encrypted file that holds them all."
          >
            <Choice
              label="Lock when left alone for"
              value={stored.settings.lock_seconds}
              among={[0, ...IDLE_TIMES]}
              inWords={duration}
              onChange={(lock_seconds) => change({ lock_seconds })}
            />
            <div className="setting">
              Passphrase
              <Button aria-label="Choose a passphrase" onClick={() => setChoosing(true)}>
                Choose…
              </Button>
            </div>
            <div className="setting">
              Recovery code
              <Button onClick={() => setRenewing("code")}>Get a new code…</Button>
            </div>
            <div className="setting">
              If a passphrase or code has leaked
              <Button onClick={() => setRenewing("key")}>Change the master key…</Button>
            </div>
            <div className="setting">
              Backup
              <Button aria-disabled={busy} onClick={() => apply(backUp())}>
                Back up…
              </Button>
            </div>
          </Section>
          <div className="settings-section">
            <Choice
              label="Text size"
              value={zoom}
              among={ZOOMS}
              inWords={(percent) => `${percent}%`}
              onChange={(zoom_percent) => changeLayout({ zoom_percent })}
            />
          </div>
          {renewing && (
            <NewCodeDialog
              change={renewing}
              hasPassphrase={stored.passphrase}
              onClose={() => {
                setRenewing(null);
                apply(Promise.resolve());
              }}
            />
          )}
          {choosing && (
            <PassphraseDialog
              why="It opens your chats and documents."
              current={stored.passphrase ? null : ""}
              onClose={onChosen}
            />
          )}
        </>
      )}
    </Dialog>
  );
}

function Section(props: { title: string; about: string; children: ReactNode }) {
  return (
    <section className="settings-section">
      <h3>{props.title}</h3>
      <p>{props.about}</p>
      {props.children}
    </section>
  );
}
