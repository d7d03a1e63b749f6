import { create } from "zustand";

import { toError } from "../ipc/error";
import { newJobId, type Job, type Progress } from "../ipc/job";
import * as ipc from "../ipc/models";
import type { ModelEntry, ModelList, Update } from "../ipc/types";

interface Models {
  list: ModelList | null;
  /** The download or import under way. It goes on when its dialog closes. */
  setup: { job: string; progress: Progress | null } | null;
  notices: string[];
  error: string | null;
  choosing: boolean;
}

export const useModels = create<Models>(() => ({
  list: null,
  setup: null,
  notices: [],
  error: null,
  choosing: false,
}));

export const PRECISIONS: [ipc.Precision, string][] = [
  ["q4", "4 bits"],
  ["q8", "8 bits"],
  ["f16", "16 bits"],
];

export const findModel = (list: ModelList | null, id: string | null | undefined) =>
  list?.models.find((model) => model.id === id);

export const isInstalled = (model: ModelEntry) => model.path !== null;

export const showChooser = (choosing: boolean) => useModels.setState({ choosing });

export async function refreshModels() {
  useModels.setState({ list: await ipc.listModels() });
}

async function change(work: () => Promise<unknown>) {
  useModels.setState({ error: null });
  try {
    await work().finally(refreshModels);
  } catch (thrown) {
    const { code, message } = toError(thrown);
    if (code !== "stopped") useModels.setState({ error: message });
  }
}

async function setUp(command: (job: Job) => Promise<unknown>) {
  if (useModels.getState().setup) return;
  const job = newJobId();
  const onUpdate = (update: Update) =>
    useModels.setState(({ setup, notices }) => {
      if (update.kind === "notice") return { notices: [...notices, update.text] };
      if (update.kind === "progress" && setup?.job === job)
        return { setup: { job, progress: update } };
      return {};
    });
  useModels.setState({ setup: { job, progress: null }, notices: [] });
  await change(() => command({ id: job, onUpdate }));
  useModels.setState({ setup: null });
}

export const installModel = (id: string, precision?: ipc.Precision) =>
  setUp((job) => ipc.installModel({ id, precision, select: true }, job));

/** The stand-in is the one for the model that came, which may not be the recommended one. */
export const installFirstModels = (withStandIn: boolean) =>
  setUp(async (job) => {
    await ipc.installModel({ select: true }, job);
    await refreshModels();
    const id = useModels.getState().list?.stand_in;
    if (withStandIn && id) await ipc.installModel({ id, select: false }, job);
  });

export const installSearchModels = () => setUp(ipc.installSearchModels);
export const importModel = (folder: boolean, precision: ipc.Precision | null) =>
  setUp((job) => ipc.importModel(folder, precision, job));
export const linkFoundModel = (id: string) => setUp((job) => ipc.linkFoundModel(id, job));
export const updateModel = (id: string) => setUp((job) => ipc.updateModel(id, job));

export const verifyModel = ({ id, name }: ModelEntry) =>
  setUp(async (job) => {
    await ipc.verifyModel(id, job);
    job.onUpdate({ kind: "notice", text: `${name} is intact.` });
  });

export const rollBackModel = (id: string) => change(() => ipc.rollBackModel(id));
export const removeEarlierRevision = (id: string) => change(() => ipc.removeEarlierRevision(id));
export const selectModel = (id: string) => change(() => ipc.selectModel(id));
export const removeModel = (id: string) => change(() => ipc.removeModel(id));
