import { useState, type ReactNode } from "react";
import { attempt } from "../controls/alerts";
import { Confirm } from "../controls/Dialog";
import { commands } from "../ipc/bindings";

/** The address as it will be opened, with a look-alike host spelled out, or `null` if it won't. */
export function outsideAddress(url: string): string | null {
  try {
    const { protocol, href } = new URL(url);
    return ["http:", "https:", "mailto:"].includes(protocol) ? href : null;
  } catch {
    return null;
  }
}

/** Not an anchor: the webview could look up, preview or follow an `href` by itself. */
export function Link({ url, children }: { url: string; children: ReactNode }) {
  const [asking, setAsking] = useState(false);
  const address = outsideAddress(url);
  if (address === null) return children;
  return (
    <>
      <span
        className="link"
        role="link"
        tabIndex={0}
        title={address}
        onClick={() => setAsking(true)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          setAsking(true);
        }}
      >
        {children}
      </span>
      {asking && (
        <Confirm
          title="Open this link outside Carrel?"
          description="Whoever runs the site will see the whole address, and any words in it."
          action="Open link"
          look="primary"
          onConfirm={() => attempt(commands.openLink(address))}
          onClose={() => setAsking(false)}
        >
          <p className="address">{address}</p>
        </Confirm>
      )}
    </>
  );
}
