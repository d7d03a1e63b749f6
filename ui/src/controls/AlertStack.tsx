import { dismissAlert, useAlerts } from "./alerts";
import { Note } from "./Note";

export function AlertStack() {
  return (
    <div className="alerts">
      {useAlerts().map((message) => (
        <Note key={message} tone="error" onDismiss={() => dismissAlert(message)}>
          {message}
        </Note>
      ))}
    </div>
  );
}
