import * as Popover from "@radix-ui/react-popover";
import type { ReactElement } from "react";

interface Props {
  title: string;
  facts: Record<string, string>;
  /** The button that shows them. */
  children: ReactElement;
}

/** Numbers for experts, one click down. */
export function Facts({ title, facts, children }: Props) {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>{children}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="floating facts"
          aria-label={title}
          side="top"
          sideOffset={6}
          collisionPadding={8}
        >
          <h2>{title}</h2>
          <dl>
            {Object.entries(facts).map(([name, value]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
          </dl>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
