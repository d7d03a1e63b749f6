import type { Drawn, Standing } from "../ipc/bindings";

/** Whether any of the text stands so. */
export const hasStanding = (blocks: Drawn[], ...standings: Standing[]) =>
  blocks
    .flatMap((block) =>
      block.kind === "table"
        ? block.rows.flat().flatMap(({ runs }) => runs)
        : [...block.marker, ...block.runs],
    )
    .some(({ standing }) => standing !== null && standings.includes(standing));
