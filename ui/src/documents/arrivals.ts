import { attach } from "../chat/chats";
import { changeDesk, useDesks, type Arrival } from "../chat/desks";
import * as ipc from "../ipc/commands";
import { toError } from "../ipc/error";
import type { Offer } from "../ipc/types";
import { refreshLibrary } from "./library";

/** Shows every waiting file at once in the chat on screen, and imports them in order. */
export async function receiveOffers() {
  const offers = await ipc.takeOffers();
  const key = useDesks.getState().current;
  changeDesk(key, ({ arrivals }) => ({
    arrivals: [...arrivals, ...offers.map((offer): Arrival => ({ offer, state: "importing" }))],
  }));
  for (const offer of offers) await importOffer(key, offer, null);
}

export async function importOffer(key: number, offer: Offer, password: string | null) {
  show(key, { offer, state: "importing" });
  try {
    const document = await ipc.addDocument(offer.id, password);
    await refreshLibrary();
    await attach(key, document.id);
    dismissArrival(key, offer);
  } catch (thrown) {
    const { code, message: named } = toError(thrown);
    // The note that shows it already names the file.
    const message = named.replace(`${offer.file}: `, "");
    if (code !== "password_needed") show(key, { offer, state: "failed", error: message });
    else show(key, { offer, state: "locked", error: password === null ? null : message });
  }
}

export function dismissArrival(key: number, offer: Offer) {
  changeDesk(key, ({ arrivals }) => ({
    arrivals: arrivals.filter((arrival) => arrival.offer.id !== offer.id),
  }));
}

function show(key: number, arrival: Arrival) {
  changeDesk(key, ({ arrivals }) => ({
    arrivals: arrivals.map((old) => (old.offer.id === arrival.offer.id ? arrival : old)),
  }));
}
