import { create } from "zustand";

import { commands, type ModelEntry, type ModelList, type Precision } from "../ipc/bindings";
import { toError } from "../ipc/error";
import { newJob, type Job, type Progress } from "../ipc/job";

/** One step of setting models up. */
export interface Task {
  run: (job: Job) => Promise<unknown>;
  /** What it downloads. Only a download can be paused, and then goes on from the same byte. */
  download?: { name: string; id?: string };
  /** Whether another model is offered if the hub refuses this one. */
  replaceable?: boolean;
}

interface Models {
  list: ModelList | null;
  /** The download or import under way. It goes on when its dialog closes. */
  setup: { job: number; task: Task; progress: Progress | null } | null;
  /** A download that was paused or broke off, and whatever was to follow it. */
  paused: Task[];
  /** The name of a model that the hub refused, while the user is asked about the fallback. */
  refused: string | null;
  notices: string[];
  error: string | null;
  choosing: boolean;
}

export const useModels = create<Models>(() => ({
  list: null,
  setup: null,
  paused: [],
  refused: null,
  notices: [],
  error: null,
  choosing: false,
}));

export const PRECISIONS: [Precision, string][] = [
  ["q4", "4 bits"],
  ["q8", "8 bits"],
  ["f16", "16 bits"],
];

export const findModel = (list: ModelList | null, id: string | null | undefined) =>
  list?.models.find((model) => model.id === id);

export const isInstalled = (model: ModelEntry) => model.path !== null;

export const showChooser = (choosing: boolean) => useModels.setState({ choosing });

export async function refreshModels() {
  useModels.setState({ list: await commands.listModels() });
}

/** Gives the error that the work ended with, if any. */
async function change(work: () => Promise<unknown>) {
  useModels.setState({ error: null });
  try {
    await work().finally(refreshModels);
    return null;
  } catch (thrown) {
    const error = toError(thrown);
    if (error.code !== "stopped") useModels.setState({ error: error.message });
    return error;
  }
}

function start(task: Task) {
  const job = newJob((update) =>
    useModels.setState(({ setup, notices }) => {
      if (update.kind === "notice") return { notices: [...notices, update.text] };
      if (update.kind === "progress" && setup?.job === job.id)
        return { setup: { ...setup, progress: update } };
      return {};
    }),
  );
  useModels.setState({ setup: { job: job.id, task, progress: null } });
  return change(() => task.run(job));
}

/** Runs the tasks in order, until one fails. */
export async function setUp(...tasks: Task[]) {
  if (useModels.getState().setup) return;
  useModels.setState({ paused: [], refused: null, notices: [] });
  for (const [index, task] of tasks.entries()) {
    const error = await start(task);
    if (!error) continue;
    if (error.code === "model_refused") offerFallback(task);
    else if (task.download) useModels.setState({ paused: tasks.slice(index) });
    break;
  }
  useModels.setState({ setup: null });
}

function offerFallback({ download, replaceable }: Task) {
  const { list } = useModels.getState();
  const fallback = findModel(list, list?.fallback);
  if (!replaceable || !download || !fallback || isInstalled(fallback)) return;
  if (!download.id?.startsWith(fallback.id))
    useModels.setState({ refused: download.name, error: null });
}

/** Core lists another precision under an id of its own. */
function downloadOf({ id, name }: ModelEntry, precision?: Precision, select = true): Task {
  const bits = PRECISIONS.find(([one]) => one === precision)?.[1];
  return {
    run: (job) => commands.installModel(id, precision ?? null, select, job),
    download: bits ? { name: `${name} in ${bits}`, id: `${id}-${precision}` } : { name, id },
    replaceable: select,
  };
}

/** What Resume goes on with. While there is no model, that includes what an earlier run left. */
export function resumable({ list, paused, setup, refused }: Models): Task[] {
  if (setup || refused) return [];
  if (paused.length > 0 || list?.active) return paused;
  const begun = list?.models.find((model) => model.downloaded_bytes > 0);
  return begun ? [downloadOf(begun)] : [];
}

export const installModel = (model: ModelEntry, precision?: Precision) =>
  setUp(downloadOf(model, precision));

export const installFirstModels = (model: ModelEntry, standIn?: ModelEntry) =>
  setUp(downloadOf(model), ...(standIn ? [downloadOf(standIn, undefined, false)] : []));

export const installSearchModels = () =>
  setUp({
    run: commands.installSearchModels,
    download: { name: "the models for search and checking" },
  });
export const importModel = (folder: boolean, precision: Precision | null) =>
  setUp({ run: (job) => commands.importModel(folder, precision, job) });
export const linkFoundModel = (id: string) =>
  setUp({ run: (job) => commands.linkFoundModel(id, job) });
export const updateModel = ({ id, name }: ModelEntry) =>
  setUp({ run: (job) => commands.updateModel(id, job), download: { name: `${name}’s update` } });

export const verifyModel = ({ id, name }: ModelEntry) =>
  setUp({
    run: async (job) => {
      await commands.verifyModel(id, job);
      job.onmessage({ kind: "notice", text: `${name} is intact.` });
    },
  });

export const rollBackModel = (id: string) => change(() => commands.rollBackModel(id));
export const removeEarlierRevision = (id: string) =>
  change(() => commands.removeEarlierRevision(id));
export const selectModel = (id: string) => change(() => commands.selectModel(id));

export async function removeModel(id: string) {
  if (useModels.getState().paused[0]?.download?.id === id) useModels.setState({ paused: [] });
  await change(() => commands.removeModel(id));
}
