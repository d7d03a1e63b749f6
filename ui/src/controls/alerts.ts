import { create } from "zustand";
import { toError } from "../ipc/error";

/** Failures that have no place of their own in the window. They stay until dismissed. */
export const useAlerts = create<string[]>(() => []);

/** News that the user must not miss, and that is no failure. It stays until dismissed too. */
export const useNews = create<string[]>(() => []);

export function tell(news: string | null) {
  if (news) useNews.setState((all) => [...new Set([...all, news])].slice(-3), true);
}

export function report(thrown: unknown) {
  const { code, message: cause } = toError(thrown);
  const message =
    code === "damaged" ? `${cause} Choose “Check the vault” in the File menu.` : cause;
  useAlerts.setState((alerts) => [...new Set([...alerts, message])].slice(-3), true);
}

export function dismissAlert(message: string) {
  useAlerts.setState((alerts) => alerts.filter((other) => other !== message), true);
  useNews.setState((news) => news.filter((other) => other !== message), true);
}

/** Lets `work` run on, and tells the user if it fails. */
export function attempt(work: Promise<unknown>) {
  work.catch(report);
}
