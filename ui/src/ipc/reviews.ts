import { invoke } from "@tauri-apps/api/core";
import { run } from "./commands";
import type { Job } from "./job";
import type { Review, ReviewEntry } from "./types";

export const listReviews = () => invoke<ReviewEntry[]>("list_reviews");
export const getReview = (id: string) => invoke<Review>("get_review", { id });
export const createReview = (documents: string[], questions: string[]) =>
  invoke<Review>("create_review", { documents, questions });
export const addReviewQuestion = (id: string, question: string) =>
  invoke<Review>("add_review_question", { id, question });
/** Answers the cells that have no finished answer. */
export const fillReview = (id: string, job: Job) => run<Review>("fill_review", { id }, job);
/** Asks where to save it, as CSV. */
export const exportReview = (id: string) => invoke<null>("export_review", { id });
export const deleteReview = (id: string) => invoke<null>("delete_review", { id });
