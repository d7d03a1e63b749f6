import type { KeyboardEvent, PointerEvent } from "react";

interface Props {
  label: string;
  value: number;
  range: [least: number, most: number];
  /** What the right arrow adds. */
  step: number;
  /** The value when the pointer is so many pixels from the window's left edge. */
  at: (x: number) => number;
  onChange: (value: number) => void;
}

/** The edge between two panes, moved by dragging or by the arrow keys. */
export function Splitter({ label, value, range: [least, most], step, at, onChange }: Props) {
  const change = (to: number) => onChange(Math.round(Math.min(most, Math.max(least, to))));
  const onPointerMove = ({ currentTarget, pointerId, clientX }: PointerEvent) => {
    if (currentTarget.hasPointerCapture(pointerId)) change(at(clientX));
  };
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === "ArrowRight") change(value + step);
    if (key === "ArrowLeft") change(value - step);
  };
  return (
    <div
      className="splitter"
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuenow={value}
      aria-valuemin={least}
      aria-valuemax={most}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={onPointerMove}
      onKeyDown={onKeyDown}
    />
  );
}
