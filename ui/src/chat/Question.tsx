import { Pencil } from "lucide-react";
import { useEffect, useId, useRef, useState, type KeyboardEvent } from "react";
import { Button, IconButton } from "../controls/Button";
import { isComposing, isSend } from "../controls/keys";

interface Props {
  id?: number;
  text: string;
  onEdit?: (text: string) => void;
}

export function Question({ id, text, onEdit }: Props) {
  const [editing, setEditing] = useState(false);
  const row = useRef<HTMLDivElement>(null);
  const leave = () => {
    setEditing(false);
    requestAnimationFrame(() => row.current?.querySelector("button")?.focus());
  };
  const send = (edited: string) => {
    setEditing(false);
    onEdit?.(edited);
  };
  if (editing && onEdit) return <Editor initial={text} onSend={send} onCancel={leave} />;
  return (
    <div ref={row} className="asked" data-message={id}>
      <article className="question" aria-label="You" dir="auto">
        {text}
      </article>
      {onEdit && (
        <IconButton icon={Pencil} label="Edit the question" onClick={() => setEditing(true)} />
      )}
    </div>
  );
}

function Editor({
  initial,
  onSend,
  onCancel,
}: {
  initial: string;
  onSend: (text: string) => void;
  onCancel: () => void;
}) {
  const [text, setText] = useState(initial);
  const input = useRef<HTMLTextAreaElement>(null);
  const id = useId();
  useEffect(() => {
    input.current?.focus();
    input.current?.setSelectionRange(initial.length, initial.length);
  }, [initial]);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape" && !isComposing(event.nativeEvent)) onCancel();
    if (!isSend(event.nativeEvent)) return;
    event.preventDefault();
    if (text.trim()) onSend(text.trim());
  };
  return (
    <div className="editing">
      <div className="field">
        <label htmlFor={id} className="hint">
          Edit the question. The earlier version is kept.
        </label>
        <textarea
          ref={input}
          id={id}
          rows={3}
          dir="auto"
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <div className="dialog-actions">
        <Button onClick={onCancel}>Cancel</Button>
        <Button look="primary" disabled={!text.trim()} onClick={() => onSend(text.trim())}>
          Ask
        </Button>
      </div>
    </div>
  );
}
