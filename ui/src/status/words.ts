import type { Restraint, Thermal } from "../ipc/bindings";

const HEAT = { cool: "Cool", warm: "Warm", hot: "Hot", critical: "Too hot" };

export const heatInWords = ({ heat, celsius }: Thermal) =>
  HEAT[heat] + (celsius === null ? "" : `, ${Math.round(celsius)} °C`);

/** What the meters have made Carrel do, in a word or two. */
export function restraintInWords({ cause, percent, standing_in, overridden }: Restraint) {
  if (overridden) return "Ignoring the meters";
  if (cause === null) return null;
  if (percent === 0) return "Paused";
  if (cause === "low_battery" || cause === "low_power") return "Saving power";
  if (cause === "fair") return "Background work waits";
  return cause === "hot" && standing_in ? "Smaller model" : "Slowed";
}
