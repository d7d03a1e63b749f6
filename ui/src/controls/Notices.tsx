import { Note } from "./Note";

/** What a job had to say, in order. */
export function Notices({ notices, onDismiss }: { notices: string[]; onDismiss?: () => void }) {
  return (
    notices.length > 0 && (
      <Note onDismiss={onDismiss}>
        {notices.map((notice, index) => (
          <p key={index}>{notice}</p>
        ))}
      </Note>
    )
  );
}
