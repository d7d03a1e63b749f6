import { ChevronRight } from "lucide-react";

export function Thinking({ text, ongoing }: { text: string; ongoing?: boolean }) {
  return (
    <details className="thinking">
      <summary>
        <ChevronRight aria-hidden />
        {ongoing ? "Thinking…" : "Thinking"}
      </summary>
      <p dir="auto">{text.trim()}</p>
    </details>
  );
}
