import { Button } from "../controls/Button";
import { showChooser, useModels } from "./models";
import { ModelSetup } from "./ModelSetup";

/** Above the composer: a model on its way, or the lack of one. */
export function ModelNeeded() {
  const { list, setup, refused, choosing } = useModels();
  return (
    <>
      {!choosing && <ModelSetup />}
      {list && !list.active && !setup && !refused && (
        <div className="model-setup">
          <p>Carrel needs a model before it can answer.</p>
          <Button look="primary" onClick={() => showChooser(true)}>
            Choose a model
          </Button>
        </div>
      )}
    </>
  );
}
