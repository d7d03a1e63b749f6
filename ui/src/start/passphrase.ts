export const SHORTEST_PASSPHRASE = 8;

export interface PassphraseFault {
  first?: string;
  second?: string;
}

export function checkPassphrase(first: string, second: string): PassphraseFault | null {
  // Core counts code points too.
  if (Array.from(first).length < SHORTEST_PASSPHRASE) {
    return { first: `Use at least ${SHORTEST_PASSPHRASE} characters.` };
  }
  return first === second ? null : { second: "The two passphrases differ." };
}
