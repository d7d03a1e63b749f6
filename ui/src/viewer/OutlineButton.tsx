import * as Popover from "@radix-ui/react-popover";
import { ListTree } from "lucide-react";
import { useCallback, useRef, useState } from "react";
import { IconButton } from "../controls/Button";
import { useLoaded } from "../controls/useLoaded";
import { commands, type Heading } from "../ipc/bindings";
import { Outline } from "./Outline";
import { showPassage, useViewer } from "./place";

/** Opens the outline at `page`. A document with no outline has no button. */
export function OutlineButton({ document, page }: { document: string; page: number }) {
  const { value: headings = [] } = useLoaded(
    useCallback(() => commands.outline(document), [document]),
  );
  const [open, setOpen] = useState(false);
  const passage = useViewer(({ place }) => place?.passage);
  const list = useRef<HTMLDivElement>(null);
  if (headings.length < 2) return null;

  const at = passage?.page === page ? passage.bytes?.start : undefined;
  const current =
    (at === undefined ? headings.find((heading) => heading.page === page) : undefined) ??
    headings.findLast(
      (one) => one.page < page || (one.page === page && one.bytes.start <= (at ?? 0)),
    );
  const startAtCurrent = (event: Event) => {
    const button = list.current?.querySelector<HTMLElement>("[aria-current='true']");
    if (!button) return;
    event.preventDefault();
    // Only once it has been placed does the list have its height.
    requestAnimationFrame(() => button.scrollIntoView({ block: "center" }));
    button.focus({ preventScroll: true });
  };
  const choose = (heading: Heading) => {
    setOpen(false);

    showPassage(heading);
  };
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <IconButton icon={ListTree} label="Outline" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          ref={list}
          className="floating viewer-outline"
          aria-label="Outline"
          align="end"
          sideOffset={6}
          collisionPadding={8}
          onOpenAutoFocus={startAtCurrent}
        >
          <Outline headings={headings} current={current} onChoose={choose} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
