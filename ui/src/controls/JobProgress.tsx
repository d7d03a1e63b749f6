import type { Progress } from "../ipc/job";
import { timeLeft } from "../words/quantities";

export function Spinner() {
  return <span className="spinner" aria-hidden />;
}

/** `idle` is shown until the job has something to say. */
export function JobProgress({ progress, idle }: { progress: Progress | null; idle: string }) {
  const { label = idle, fraction = null, seconds_left = null } = progress ?? {};
  return (
    <div className="job-progress">
      <p>
        <Spinner />
        <span>{seconds_left === null ? label : `${label}, ${timeLeft(seconds_left)}`}</span>
      </p>
      {fraction !== null && <progress value={fraction} aria-label={label} />}
    </div>
  );
}
