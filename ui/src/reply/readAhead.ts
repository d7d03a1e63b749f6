import { create } from "zustand";
import { currentDesk, getDesk, isImporting, useDesks, type Desk } from "../chat/desks";
import { commands } from "../ipc/bindings";
import { newJob, type Progress } from "../ipc/job";

import { useModels } from "../models/models";

interface Reading {
  desk: number;
  documents: string;
  job: number;
  /** `null` until the first page is read: before that, the documents may prove too long. */
  progress: Progress | null;
}

/** The model reads for one chat at a time. */
export const useReading = create<{ reading: Reading | null }>(() => ({ reading: null }));

const documentsOf = (desk: Desk | undefined) =>
  desk?.chat?.documents.map(({ id }) => id).join() ?? "";

/** Nobody asked for this work, and a question does without it, so it fails in silence. */
const ignore = () => undefined;

/** Has the model read the open chat's documents, until the returned function is called. */
export function watchForReading(): () => void {
  /** Desks whose documents are new. They wait for the rest of their drop, and for a model. */
  const due = new Set<number>();
  const startIfDue = () => {
    const desk = currentDesk(useDesks.getState());
    if (!desk || isImporting(desk) || !useModels.getState().list?.active) return;
    if (due.delete(desk.key)) void read(desk);
  };

  const leaveDesks = useDesks.subscribe((now, before) => {
    const { reading } = useReading.getState();
    if (reading && documentsOf(getDesk(reading.desk)) !== reading.documents) stopReading();
    for (const desk of now.desks) {
      const earlier = before.desks.find(({ key }) => key === desk.key);
      const changed = earlier && earlier !== desk && documentsOf(earlier) !== documentsOf(desk);
      const opened = desk.key === now.current && desk.key !== before.current;
      if (changed || (opened && desk.chat?.messages.length === 0)) due.add(desk.key);
    }
    startIfDue();
  });
  const leaveModels = useModels.subscribe(startIfDue);
  return () => {
    leaveDesks();
    leaveModels();
  };
}

export function stopReading() {
  const { reading } = useReading.getState();
  useReading.setState({ reading: null });
  if (reading) commands.stop(reading.job).catch(ignore);
}

async function read(desk: Desk) {
  const documents = documentsOf(desk);
  if (!desk.chat || !documents || useReading.getState().reading?.desk === desk.key) return;
  stopReading();

  const job = newJob((update) => {
    const { reading } = useReading.getState();
    // A stop that came before core knew the job had nothing to stop.
    if (reading?.job !== job.id) commands.stop(job.id).catch(ignore);
    else if (update.kind === "progress" && (reading.progress || update.fraction !== null))
      useReading.setState({ reading: { ...reading, progress: update } });
  });
  useReading.setState({ reading: { desk: desk.key, documents, job: job.id, progress: null } });
  await commands.readAhead(desk.chat.id, job).catch(ignore);
  if (useReading.getState().reading?.job === job.id) useReading.setState({ reading: null });
}
