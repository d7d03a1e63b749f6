import { closePanel } from "../app/panels";
import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { Choice } from "../controls/Choice";
import { Dialog } from "../controls/Dialog";
import { Note } from "../controls/Note";
import { commands, type Speed, type Status } from "../ipc/bindings";
import { changePreferences, usePreferences } from "../settings/preferences";
import { count, memorySize, speed } from "../words/quantities";
import { Chart } from "./Chart";
import { refreshStatus, useStatus } from "./status";
import { heatInWords } from "./words";
import "./meters.css";

const SPEEDS: Record<Speed, [name: string, about: string]> = {
  quiet: ["Quiet", "Works half of the time, and less when warm."],
  balanced: ["Balanced", "Slows down when warm, and lets a smaller model take over when hot."],
  full: ["Full speed", "Pauses only when far too hot, or out of memory."],
};
const BUDGETS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64].map((gigabytes) => gigabytes * 2 ** 30);
/** For a system that names its heat and gives no degrees. */
const HEIGHTS = { cool: 25, warm: 50, hot: 75, critical: 100 };

export function MetersDialog() {
  const status = useStatus((meters) => meters.status);
  const rate = useStatus(({ history }) => history.at(-1)?.tokensPerSecond ?? 0);
  const preferences = usePreferences();
  if (!status) return null;
  const { memory, thermal } = status;
  return (
    <Dialog
      wide
      title="Memory, heat and speed"
      description="The charts show the last five minutes."
      onClose={closePanel}
    >
      <Explanation status={status} />
      <div className="charts">
        <Chart
          title="Carrel’s memory"
          now={memorySize(memory.app_bytes)}
          value={(sample) => sample.status.memory.app_bytes}
          top={memory.budget_bytes ?? memory.total_bytes / 4}
        />
        <Chart
          title="Heat"
          now={thermal && heatInWords(thermal)}
          value={({ status: { thermal: then } }) =>
            then ? (then.celsius ?? HEIGHTS[then.heat]) : undefined
          }
          top={100}
        />
        <Chart
          title="Tokens a second"
          now={speed(rate)}
          value={(sample) => sample.tokensPerSecond}
          top={10}
        />
      </div>
      <dl className="readings">
        {Object.entries(readings(status)).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value ?? "unavailable"}</dd>
          </div>
        ))}
      </dl>
      <div className="settings-section">
        <Choice<Speed>
          label="Speed"
          value={preferences.speed}
          among={["quiet", "balanced", "full"]}
          inWords={(one) => SPEEDS[one][0]}
          onChange={(chosen) => changePreferences({ speed: chosen })}
        />
        <p>{SPEEDS[preferences.speed][1]}</p>
        <Choice
          label="Most memory for Carrel"
          value={preferences.memory_budget_bytes ?? 0}
          among={[0, ...BUDGETS.filter((bytes) => bytes < memory.total_bytes)]}
          inWords={(bytes) => (bytes === 0 ? "What is free" : memorySize(bytes).replace(".0", ""))}
          onChange={(bytes) =>
            changePreferences({ memory_budget_bytes: bytes === 0 ? null : bytes })
          }
        />
      </div>
    </Dialog>
  );
}

function Explanation({
  status: {
    explanation,
    restraint: { overridden },
  },
}: {
  status: Status;
}) {
  if (!explanation && !overridden) return null;
  return (
    <Note tone="warning">
      <div className="explanation">
        {explanation ?? "Carrel ignores the meters until this computer has recovered."}
        <Button onClick={() => attempt(commands.overrideGovernor(!overridden).then(refreshStatus))}>
          {overridden ? "Obey them again" : "Carry on anyway"}
        </Button>
      </div>
    </Note>
  );
}

function readings({ memory, battery, low_power, model }: Status): Record<string, string | null> {
  const mode = model?.low_memory ? ", low-memory mode" : "";
  return {
    "The model’s weights": memorySize(memory.weights_bytes),
    "What it has read (KV)": memorySize(memory.kv_bytes),
    "The rest of Carrel": memorySize(
      Math.max(0, memory.app_bytes - memory.weights_bytes - memory.kv_bytes),
    ),
    Context: model ? count(model.context, "token") + mode : "no model is loaded",
    "Free memory": `${memorySize(memory.available_bytes)} of ${memorySize(memory.total_bytes)}`,
    "Memory pressure": memory.pressure,
    Battery: battery && `${Math.round(battery.percent)}%${battery.charging ? ", charging" : ""}`,
    "Low-power mode": low_power === null ? null : low_power ? "on" : "off",
  };
}
