import { attempt, dismissAlert, useAlerts, useNews } from "./alerts";
import { Button } from "./Button";
import { Note } from "./Note";
import { dismissToast, undo, useToasts } from "./toasts";

export function AlertStack() {
  return (
    <div className="alerts" aria-live="polite">
      {useAlerts().map((message) => (
        <Note key={message} tone="error" onDismiss={() => dismissAlert(message)}>
          {message}
        </Note>
      ))}
      {useNews().map((message) => (
        <Note key={message} onDismiss={() => dismissAlert(message)}>
          {message}
        </Note>
      ))}
      {useToasts().map((toast, index) => (
        <p key={index} className="floating toast">
          <span>{toast.text}</span>
          {toast.undo && <Button onClick={() => attempt(undo(toast))}>Undo</Button>}
          {toast.show && (
            <Button
              onClick={() => {
                dismissToast(toast);
                toast.show?.();
              }}
            >
              Show
            </Button>
          )}
        </p>
      ))}
    </div>
  );
}
