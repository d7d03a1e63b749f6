import { useState } from "react";
import { attempt } from "../controls/alerts";
import { Choice } from "../controls/Choice";
import { FormDialog } from "../controls/FormDialog";
import { Note } from "../controls/Note";
import { Switch } from "../controls/Switch";
import { commands, SENTENCES, type ModelEntry, type Quantized } from "../ipc/bindings";
import { fileSize } from "../words/quantities";
import { setUp } from "./models";

const BITS: Record<number, string> = {
  8: "8 bits: nearly no loss",
  4: "4 bits: a small loss",
  3: "3 bits: a clear loss",
  2: "2 bits: for large models only",
};

interface Props {
  /** With none, the user picks a file or a folder. */
  model?: ModelEntry;
  onClose: () => void;
}

export function QuantizeDialog({ model, onClose }: Props) {
  const [bits, setBits] = useState(4);
  const [folder, setFolder] = useState(false);
  const [wantsOwnText, setWantsOwnText] = useState(false);
  const ownText = wantsOwnText && bits < 8;
  const start = () =>
    attempt(
      setUp({
        run: async (job) => {
          const source = model
            ? { kind: "listed" as const, id: model.id }
            : { kind: "picked" as const, folder };
          const made = await commands.quantizeModel(source, bits, ownText, job);
          if (made) job.onmessage({ kind: "notice", text: inWords(made) });
        },
      }),
    );
  return (
    <FormDialog
      title={model ? `Make a smaller ${model.name}` : "Make a smaller model"}
      description="The model reads a text, and its weights are rounded with most care where that matters. This takes minutes, or an hour for a large model."
      action={model && !ownText ? "Make it" : "Choose…"}
      save={start}
      onClose={onClose}
    >
      {!model && (
        <Choice
          label="Start from"
          value={folder ? "folder" : "file"}
          among={["file", "folder"]}
          inWords={(form) => (form === "file" ? "A GGUF file" : "A safetensors folder")}
          onChange={(form) => setFolder(form === "folder")}
        />
      )}
      <Choice
        label="Precision"
        value={bits}
        among={[8, 4, 3, 2]}
        inWords={(bits) => BITS[bits] ?? ""}
        onChange={setBits}
      />
      {bits < 8 && (
        <Switch label="Have it read a document of mine" on={ownText} onChange={setWantsOwnText} />
      )}
      {ownText && <Note tone="warning">{SENTENCES.weights_are_not_encrypted}</Note>}
      {model?.any_precision && (
        <Note>
          It starts from the original, {fileSize(model.download_bytes)}, which is downloaded if it
          is not here.
        </Note>
      )}
    </FormDialog>
  );
}

function inWords({ id, source, result }: Quantized): string {
  const faster = result.writing_tokens_per_second / source.writing_tokens_per_second;
  return (
    `${id} is ready. It takes ${fileSize(result.bytes)} in place of ${fileSize(source.bytes)}, and writes ${faster.toFixed(1)} times as fast. ` +
    `Its perplexity is ${result.perplexity.toFixed(2)} against ${source.perplexity.toFixed(2)}, and lower is better.`
  );
}
