import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "./Button";
import { attempt } from "./alerts";

export function CopyButton({
  text,
  look,
  title,
}: {
  text: string;
  look?: "quiet";
  title?: string;
}) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);

  const copy = () => attempt(navigator.clipboard.writeText(text).then(() => setCopied(true)));
  return (
    <Button look={look} title={title} icon={copied ? Check : Copy} onClick={copy}>
      {copied ? "Copied" : "Copy"}
    </Button>
  );
}
