import { HISTORY_MS, useStatus, type Sample } from "./status";

const WIDTH = 200;
const HEIGHT = 48;
/** A longer gap, as while the window was hidden, is left blank. */
const GAP_MS = 10_000;

interface Props {
  title: string;
  /** The latest reading in words, or `null` if there is no sensor. */
  now: string | null;
  value: (sample: Sample) => number | undefined;
  /** The value at the top, unless a sample is higher. */
  top: number;
}

/** The last minutes of one reading. */
export function Chart({ title, now, value, top }: Props) {
  const history = useStatus((meters) => meters.history);
  const points = history.flatMap((sample) => {
    const y = value(sample);
    return y === undefined ? [] : [{ at: sample.at, y }];
  });
  const end = history.at(-1)?.at ?? 0;
  const highest = Math.max(top, ...points.map(({ y }) => y));
  const path = points.map(({ at, y }, index) => {
    const joined = at - (points[index - 1]?.at ?? 0) < GAP_MS;
    return `${joined ? "L" : "M"}${WIDTH * (1 - (end - at) / HISTORY_MS)} ${HEIGHT - 2 - ((HEIGHT - 4) * y) / highest}`;
  });
  return (
    <figure className="chart">
      <figcaption>
        <span className="eyebrow">{title}</span>
        <strong>{now ?? "unavailable"}</strong>
      </figcaption>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden>
        <line x1={0} x2={WIDTH} y1={HEIGHT - 2} y2={HEIGHT - 2} />
        <path d={path.join("")} />
      </svg>
    </figure>
  );
}
