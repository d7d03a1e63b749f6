import { attempt } from "../controls/alerts";
import { Button } from "../controls/Button";
import { fileSize } from "../words/quantities";
import { findModel, installModel, useModels } from "./models";

/** After the hub has refused a model. Nothing else is downloaded until the user says so. */
export function FallbackOffer() {
  const { list, refused } = useModels();
  const fallback = findModel(list, list?.fallback);
  if (!refused || !fallback) return null;
  const size = fileSize(Math.max(0, fallback.download_bytes - fallback.downloaded_bytes));
  return (
    <div className="model-setup model-offer">
      <div className="model-text" role="alert">
        <strong>
          The hub refused {refused}. Download {fallback.name}, <span>{size}</span>, instead?
        </strong>
        <span>{fallback.about}</span>
      </div>
      <div className="model-offer-actions">
        <Button onClick={() => useModels.setState({ refused: null })}>Not now</Button>
        <Button look="primary" onClick={() => attempt(installModel(fallback))}>
          Download {fallback.name}
        </Button>
      </div>
    </div>
  );
}
