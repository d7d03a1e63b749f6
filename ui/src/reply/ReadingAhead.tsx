import { X } from "lucide-react";
import { IconButton } from "../controls/Button";
import { JobProgress } from "../controls/JobProgress";
import { stopReading, useReading } from "./readAhead";

export function ReadingAhead({ desk }: { desk: number }) {
  const progress = useReading(({ reading }) => (reading?.desk === desk ? reading.progress : null));
  if (!progress) return null;
  return (
    <div
      className="reading-ahead"
      title="The model reads now, so that it answers sooner. You can ask at any time."
    >
      <JobProgress progress={progress} idle="Reading" />
      <IconButton icon={X} label="Stop reading ahead" onClick={stopReading} />
    </div>
  );
}
