import { invoke } from "@tauri-apps/api/core";
import { run } from "./commands";
import type { Job } from "./job";
import type { FoundModel, ModelList } from "./types";

export type Precision = "q4" | "q8" | "f16";

export interface Download {
  /** With none, it is the recommended model, or another if the hub refuses that. */
  id?: string;
  precision?: Precision;
  /** Whether it becomes the model in use. */
  select: boolean;
}

export const listModels = () => invoke<ModelList>("list_models");
export const foundModels = () => invoke<FoundModel[]>("found_models");
export const installModel = (download: Download, job: Job) =>
  run("install_model", { ...download }, job);
export const installSearchModels = (job: Job) => run("install_search_models", {}, job);
/** Opens a picker. With no precision, the model is used where it lies. */
export const importModel = (folder: boolean, precision: Precision | null, job: Job) =>
  run("import_model", { folder, precision }, job);
export const linkFoundModel = (id: string, job: Job) => run("link_found_model", { id }, job);
export const verifyModel = (id: string, job: Job) => run("verify_model", { id }, job);
export const updateModel = (id: string, job: Job) => run("update_model", { id }, job);
export const rollBackModel = (id: string) => invoke("roll_back_model", { id });
export const removeEarlierRevision = (id: string) => invoke("remove_earlier_revision", { id });
export const selectModel = (id: string) => invoke("select_model", { id });
export const removeModel = (id: string) => invoke("remove_model", { id });
