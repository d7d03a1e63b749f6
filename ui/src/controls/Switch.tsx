import * as Radix from "@radix-ui/react-switch";
import { useId } from "react";

interface Props {
  label: string;
  title?: string;
  on: boolean;
  onChange: (on: boolean) => void;
}

export function Switch({ label, title, on, onChange }: Props) {
  const id = useId();
  return (
    <span className="switch-row" title={title}>
      <Radix.Root id={id} className="switch" checked={on} onCheckedChange={onChange}>
        <Radix.Thumb className="switch-thumb" />
      </Radix.Root>
      <label htmlFor={id}>{label}</label>
    </span>
  );
}
