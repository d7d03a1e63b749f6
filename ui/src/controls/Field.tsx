import { useEffect, useId, useRef, type ComponentProps } from "react";

interface Props extends Omit<ComponentProps<"input">, "onChange" | "ref"> {
  label: string;
  error?: string | null;
  /** Takes the focus when it appears and after an error, with its text selected. */
  focused?: boolean;
  onChange: (value: string) => void;
}

export function Field({ label, error, focused, onChange, ...rest }: Props) {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (!focused) return;
    input.current?.focus();
    input.current?.select();
  }, [focused, error]);

  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        ref={input}
        id={id}
        autoComplete="off"
        spellCheck={false}
        aria-invalid={Boolean(error)}
        aria-describedby={error ? `${id}-error` : undefined}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
      {error && (
        <p id={`${id}-error`} className="field-error" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}

interface AreaProps extends Omit<ComponentProps<"textarea">, "onChange"> {
  label: string;
  onChange: (value: string) => void;
}

/** For several lines. */
export function Area({ label, onChange, ...rest }: AreaProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea id={id} dir="auto" onChange={(event) => onChange(event.target.value)} {...rest} />
    </div>
  );
}
