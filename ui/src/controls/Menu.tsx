import * as Radix from "@radix-ui/react-dropdown-menu";
import type { LucideIcon } from "lucide-react";
import { useRef, type ReactElement } from "react";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  onSelect: () => void;
}

/** `children` is the button that opens it. */
export function Menu({ items, children }: { items: MenuItem[]; children: ReactElement }) {
  // The choice acts once the button has the focus back, so a dialog that it opens returns there.
  const chosen = useRef<MenuItem>(null);
  const act = () => {
    if (chosen.current) setTimeout(chosen.current.onSelect);
    chosen.current = null;
  };
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className="floating menu"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={act}
        >
          {items.map((item) => (
            <Radix.Item
              key={item.label}
              className={item.danger ? "menu-item menu-item-danger" : "menu-item"}
              onSelect={() => (chosen.current = item)}
            >
              <item.icon aria-hidden />
              {item.label}
            </Radix.Item>
          ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
