import { ChevronsUpDown } from "lucide-react";
import { useId } from "react";

interface Props<T> {
  label: string;
  /** It is offered too, if it is not one of `among`. */
  value: T;
  among: T[];
  inWords: (value: T) => string;
  onChange: (value: T) => void;
}

export function Choice<T extends number | string>({
  label,
  value,
  among,
  inWords,
  onChange,
}: Props<T>) {
  const id = useId();
  const options = among.includes(value) ? among : [...among, value];
  return (
    <div className="setting">
      <label htmlFor={id}>{label}</label>
      <span className="choice">
        <select
          id={id}
          value={value}
          onChange={({ target }) => onChange(options[target.selectedIndex] ?? value)}
        >
          {options.map((option) => (
            <option key={option} value={option}>
              {inWords(option)}
            </option>
          ))}
        </select>
        <ChevronsUpDown aria-hidden />
      </span>
    </div>
  );
}
