import { ChevronsUpDown } from "lucide-react";
import { useEffect, useId, useState, type ReactNode } from "react";
import { Button } from "../controls/Button";
import { Dialog } from "../controls/Dialog";
import { Note } from "../controls/Note";
import { toError } from "../ipc/error";
import { cacheBytes, clearCache, getSettings, setSettings } from "../ipc/settings";
import type { Settings } from "../ipc/types";
import { count, fileSize } from "../words/quantities";
import "./settings.css";

const QUOTAS = [0, 1, 2, 5, 10, 20, 50].map((gigabytes) => gigabytes * 1e9);
const IDLE_TIMES = [1, 5, 15, 30, 60, 240].map((minutes) => minutes * 60);

const quota = (bytes: number) => (bytes === 0 ? "Keep nothing" : fileSize(bytes).replace(".0", ""));

function duration(seconds: number) {
  if (seconds >= 3600 && seconds % 3600 === 0) return count(seconds / 3600, "hour");
  return seconds % 60 === 0 ? count(seconds / 60, "minute") : count(seconds, "second");
}

const load = () => Promise.all([getSettings(), cacheBytes()]);

export function SettingsDialog({ onClose }: { onClose: () => void }) {
  const [stored, setStored] = useState<[Settings, number] | null>(null);
  const [error, setError] = useState<string | null>(null);
  const [clearing, setClearing] = useState(false);
  useEffect(() => {
    load().then(setStored, (thrown: unknown) => setError(toError(thrown).message));
  }, []);

  const apply = async (work: Promise<unknown>) => {
    setError(null);
    try {
      await work.finally(async () => setStored(await load()));
    } catch (thrown) {
      setError(toError(thrown).message);
    }
  };
  const clear = async () => {
    setClearing(true);
    await apply(clearCache());
    setClearing(false);
  };
  const [settings, bytes = 0] = stored ?? [];
  const change = (changed: Settings) => {
    setStored([changed, bytes]);
    void apply(setSettings(changed));
  };

  return (
    <Dialog title="Settings" description="Changes take effect at once." onClose={onClose}>
      {settings && (
        <>
          <Section
            title="What the model has read"
            about="Carrel keeps this, encrypted, so that the model need not read a document again. Clearing it leaves your chats and documents as they are."
          >
            <div className="setting">
              <span role="status">
                {bytes === 0 ? "Nothing is kept now" : `${fileSize(bytes)} kept now`}
              </span>
              <Button aria-disabled={bytes === 0 || clearing} onClick={() => void clear()}>
                {clearing ? "Clearing…" : "Clear"}
              </Button>
            </div>
            <Choice
              label="Most disk space to use"
              value={settings.cache_quota_bytes}
              among={QUOTAS}
              inWords={quota}
              onChange={(cache_quota_bytes) => change({ ...settings, cache_quota_bytes })}
            />
          </Section>
          <Section
            title="Memory"
            about="A resting model gives its memory back to this computer. Your next question wakes it."
          >
            <Choice
              label="Rest when unused for"
              value={settings.idle_seconds}
              among={IDLE_TIMES}
              inWords={duration}
              onChange={(idle_seconds) => change({ ...settings, idle_seconds })}
            />
          </Section>
        </>
      )}
      {error && <Note tone="error">{error}</Note>}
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

interface ChoiceProps {
  label: string;
  /** It is offered too, if it is not one of `among`. */
  value: number;
  among: number[];
  inWords: (value: number) => string;
  onChange: (value: number) => void;
}

function Choice({ label, value, among, inWords, onChange }: ChoiceProps) {
  const id = useId();
  const options = [...new Set([...among, value])].sort((a, b) => a - b);
  return (
    <div className="setting">
      <label htmlFor={id}>{label}</label>
      <span className="choice">
        <select id={id} value={value} onChange={({ target }) => onChange(Number(target.value))}>
          {options.map((option) => (
            <option key={option} value={option}>
              {inWords(option)}
            </option>
          ))}
        </select>
        <ChevronsUpDown aria-hidden />
      </span>
    </div>
  );
}
