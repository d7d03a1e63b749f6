import { create } from "zustand";
import * as ipc from "../ipc/commands";
import { toError } from "../ipc/error";
import { newJobId, type Job, type Progress } from "../ipc/job";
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

export const installModel = (id: string | null) => setUp((job) => ipc.installModel(id, job));
export const installSearchModels = () => setUp(ipc.installSearchModels);
export const importModel = (folder: boolean) => setUp((job) => ipc.importModel(folder, job));
export const selectModel = (id: string) => change(() => ipc.selectModel(id));
export const removeModel = (id: string) => change(() => ipc.removeModel(id));
