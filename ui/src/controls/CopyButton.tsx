import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "./Button";
import { attempt } from "./alerts";

export function CopyButton({ text, look }: { text: string; look?: "quiet" }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);

  const copy = () => attempt(navigator.clipboard.writeText(text).then(() => setCopied(true)));
  return (
    <Button look={look} icon={copied ? Check : Copy} onClick={copy}>
      {copied ? "Copied" : "Copy"}
    </Button>
  );
}
