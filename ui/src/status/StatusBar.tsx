import {
  BatteryCharging,
  BatteryFull,
  BatteryLow,
  BatteryMedium,
  ChevronsUpDown,
  Cpu,
  Moon,
  Settings,
  Thermometer,
} from "lucide-react";
import { useEffect, useState } from "react";
import { useDesks } from "../chat/desks";
import { Facts } from "../controls/Facts";
import type { Battery, Memory, Thermal } from "../ipc/types";
import { findModel, showChooser, useModels } from "../models/models";
import { SettingsDialog } from "../settings/SettingsDialog";
import { memorySize, speed } from "../words/quantities";
import { LockButton } from "./LockButton";
import { useStatus, watchStatus } from "./status";
import "./status.css";

export function StatusBar() {
  useEffect(watchStatus, []);
  const status = useStatus((state) => state.status);
  const name = useModels(({ list }) => findModel(list, list?.active)?.name ?? "No model");
  const installed = useModels(({ list }) => Boolean(list?.active));
  const waking = useDesks(({ desks }) => desks.some(({ reply }) => reply !== null));
  const rate = status?.model?.tokens_per_second;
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
      {typeof rate === "number" && (
        <span
          className="reading"
          title="Tokens a second. A token is about three quarters of a word."
        >
          {speed(rate)} tok/s
        </span>
      )}
      {installed && status?.model === null && !waking && (
        <span
          className="reading status-resting"
          title="The model is not in memory. Your next question wakes it."
        >
          <Moon aria-hidden />
          Resting
        </span>
      )}
      <span className="status-gap" />
      {status ? (
        <MemoryMeter memory={status.memory} />
      ) : (
        <span className="reading">Memory unavailable</span>
      )}
      <HeatReading thermal={status?.thermal ?? null} />
      {status?.battery && <BatteryReading battery={status.battery} />}
      <SettingsButton />
      <LockButton />
    </footer>
  );
}

function SettingsButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="reading" aria-label="Settings" onClick={() => setOpen(true)}>
        <Settings aria-hidden />
        <span className="status-word">Settings</span>
      </button>
      {open && <SettingsDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function MemoryMeter({ memory }: { memory: Memory }) {
  const { total_bytes: total, available_bytes: available, app_bytes: app } = memory;
  const share = (bytes: number) => ({ width: `${(100 * bytes) / total}%` });
  const facts = {
    "Used by Carrel": memorySize(app),
    Available: memorySize(available),
    "In this computer": memorySize(total),
  };
  return (
    <Facts title="Memory" facts={facts}>
      <button
        type="button"
        className="reading"
        aria-label={`Memory: Carrel uses ${memorySize(app)} of ${memorySize(total)}`}
      >
        <span className="status-word">Memory</span>
        <span className="meter" data-low={available < total / 10}>
          <span className="meter-all" style={share(total - available)} />
          <span className="meter-app" style={share(app)} />
        </span>
        {memorySize(app)}
      </button>
    </Facts>
  );
}

const HEAT = { cool: "Cool", warm: "Warm", hot: "Hot", critical: "Too hot" };

function HeatReading({ thermal }: { thermal: Thermal | null }) {
  const degrees = typeof thermal?.celsius === "number" ? `, ${Math.round(thermal.celsius)} °C` : "";
  return (
    <span
      className="reading"
      data-heat={thermal?.heat}
      title={thermal ? "How hot this computer is" : "This computer reports no temperature"}
    >
      <Thermometer role="img" aria-label="Temperature" />
      {thermal ? (
        HEAT[thermal.heat] + degrees
      ) : (
        <span>
          <span className="status-word">Heat </span>unavailable
        </span>
      )}
    </span>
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
