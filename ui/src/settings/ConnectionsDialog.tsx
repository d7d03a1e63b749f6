import { closePanel } from "../app/panels";
import { Dialog } from "../controls/Dialog";
import { Note } from "../controls/Note";
import { Switch } from "../controls/Switch";
import { useLoaded } from "../controls/useLoaded";
import { commands, SENTENCES } from "../ipc/bindings";
import { changePreferences, usePreferences } from "./preferences";
import "./settings.css";

const when = (seconds: number) =>
  new Date(seconds * 1000).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });

export function ConnectionsDialog() {
  const offline = usePreferences((preferences) => preferences.offline);
  const { value, error } = useLoaded(commands.connections);
  return (
    <Dialog
      wide
      title="Connections"
      description={SENTENCES.when_carrel_connects}
      onClose={closePanel}
    >
      <Switch
        label="Offline: refuse all connections"
        on={offline}
        onChange={(on) => changePreferences({ offline: on })}
      />
      {error && <Note tone="error">{error}</Note>}
      {value?.length === 0 && <Note>Carrel has made no connection.</Note>}
      {value && value.length > 0 && (
        <div
          className="connections"
          role="region"
          aria-label="Every connection that Carrel has made"
          tabIndex={0}
        >
          <table>
            <thead>
              <tr>
                {["When", "To", "For", "Times"].map((name) => (
                  <th key={name} scope="col">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {value.map(({ made_at, host, for_chat, count }, index) => (
                <tr key={index}>
                  <td>{when(made_at)}</td>
                  <td>{host}</td>
                  <td>{for_chat ? "A chat’s text" : "A download"}</td>
                  <td>{count}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Dialog>
  );
}
