import type { Progress } from "../ipc/job";
import { timeLeft } from "../words/quantities";

export function Busy() {
  return <span className="busy" aria-hidden />;
}

/** `idle` is shown until the job has something to say. */
export function JobProgress({ progress, idle }: { progress: Progress | null; idle: string }) {
  const { label = idle, fraction = null, seconds_left = null } = progress ?? {};
  return (
    <div className="job-progress">
      <p>
        <Busy />
        <span>{seconds_left === null ? label : `${label}, ${timeLeft(seconds_left)}`}</span>
      </p>
      {fraction !== null && <progress value={fraction} aria-label={label} />}
    </div>
  );
}
