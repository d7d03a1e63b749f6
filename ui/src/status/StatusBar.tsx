import {
  BatteryCharging,
  BatteryFull,
  BatteryLow,
  BatteryMedium,
  ChevronsUpDown,
  Cpu,
  Lock,
  Moon,
  Settings,
  Thermometer,
  Wifi,
  WifiOff,
  type LucideIcon,
} from "lucide-react";
import { useEffect } from "react";
import { act } from "../app/actions";
import { useDesks } from "../chat/desks";
import type { Battery, Memory, Thermal } from "../ipc/bindings";
import { findModel, showChooser, useModels } from "../models/models";
import { useReading } from "../reply/readAhead";
import { usePreferences } from "../settings/preferences";
import { memorySize } from "../words/quantities";
import { useStatus, watchStatus } from "./status";
import { heatInWords, restraintInWords } from "./words";
import "./status.css";

export function StatusBar() {
  useEffect(watchStatus, []);
  const status = useStatus((state) => state.status);
  const name = useModels(({ list }) => findModel(list, list?.active)?.name ?? "No model");
  const installed = useModels(({ list }) => Boolean(list?.active));
  const reading = useReading((state) => state.reading !== null);
  const waking = useDesks(({ desks }) => desks.some(({ reply }) => reply !== null)) || reading;
  const offline = usePreferences((preferences) => preferences.offline);
  const restraint = status && restraintInWords(status.restraint);
  return (
    <footer className="status-bar">
      <button
        type="button"
        className="reading status-model"
        aria-label={`Model: ${name}. Change it`}
        onClick={() => showChooser(true)}
      >
        <Cpu aria-hidden />
        <span className="truncate">{name}</span>
        <ChevronsUpDown aria-hidden />
      </button>
      {installed && status?.model === null && !waking && (
        <span
          className="reading status-resting"
          title="The model is not in memory. Your next question wakes it."
        >
          <Moon aria-hidden />
          Resting
        </span>
      )}
      <span role="status">
        {restraint && (
          <button
            type="button"
            className="reading status-restraint"
            title={status.explanation ?? undefined}
            onClick={() => act("meters")}
          >
            {restraint}
          </button>
        )}
      </span>
      <span className="status-gap" />
      {status ? (
        <MemoryMeter memory={status.memory} />
      ) : (
        <span className="reading">Memory unavailable</span>
      )}
      <HeatReading thermal={status?.thermal ?? null} />
      {status?.battery && <BatteryReading battery={status.battery} />}
      <Tool
        icon={offline ? WifiOff : Wifi}
        label={offline ? "Offline" : "Connections"}
        action="connections"
        on={offline}
      />
      <Tool icon={Settings} label="Settings" action="settings" />
      <Tool icon={Lock} label="Lock" action="lock" />
    </footer>
  );
}

function Tool({
  icon: Icon,
  label,
  action,
  on,
}: {
  icon: LucideIcon;
  label: string;
  action: string;
  on?: boolean;
}) {
  return (
    <button
      type="button"
      className="reading"
      aria-label={label}
      data-on={on}
      onClick={() => act(action)}
    >
      <Icon aria-hidden />
      <span className="status-word">{label}</span>
    </button>
  );
}

function MemoryMeter({ memory }: { memory: Memory }) {
  const { total_bytes: total, available_bytes: available, app_bytes: app } = memory;
  const share = (bytes: number) => ({ width: `${(100 * bytes) / total}%` });
  return (
    <button
      type="button"
      className="reading"
      aria-label={`Memory: ${memorySize(app)} used by Carrel, of ${memorySize(total)}`}
      onClick={() => act("meters")}
    >
      <span className="status-word">Memory </span>
      <span className="meter" data-low={available < total / 10}>
        <span className="meter-all" style={share(total - available)} />
        <span className="meter-app" style={share(app)} />
      </span>
      {memorySize(app)}
    </button>
  );
}

function HeatReading({ thermal }: { thermal: Thermal | null }) {
  return (
    <button
      type="button"
      className="reading"
      data-heat={thermal?.heat}
      aria-label={`Heat: ${thermal ? heatInWords(thermal) : "unavailable"}`}
      onClick={() => act("meters")}
    >
      <Thermometer aria-hidden />
      <span className="status-word">{thermal ? heatInWords(thermal) : "Heat unavailable"}</span>
    </button>
  );
}

function BatteryReading({ battery: { percent, charging } }: { battery: Battery }) {
  const level = percent > 70 ? BatteryFull : percent > 25 ? BatteryMedium : BatteryLow;
  const Icon = charging ? BatteryCharging : level;
  return (
    <span className="reading">
      <Icon role="img" aria-label={charging ? "Battery, charging" : "Battery"} />
      {Math.round(percent)}%
    </span>
  );
}
