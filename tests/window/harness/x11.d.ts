// The package has no types. These are the parts in use.
declare module "x11" {
  type Callback<T> = (error: Error | null, value: T) => void;

  export interface XEvent {
    name: string;
    type?: number;
    message_type?: number;
    requestor: number;
    property: number;
  }

  interface Client extends NodeJS.EventEmitter {
    AllocID(): number;
    CreateWindow(id: number, parent: number, x: 0, y: 0, width: 1, height: 1): void;
    SetSelectionOwner(owner: number, selection: number): void;
    ChangeProperty(
      mode: 0,
      window: number,
      name: number,
      type: number,
      bits: 8,
      data: Buffer,
    ): void;
    SendEvent(to: number, propagate: 0, mask: 0, event: XEvent): void;
    InternAtom(onlyIfExists: boolean, name: string, done: Callback<number>): void;
    QueryTree(window: number, done: Callback<{ children: number[] }>): void;
    GetProperty(
      remove: 0,
      window: number,
      name: number,
      type: 0,
      offset: number,
      length: number,
      done: Callback<{ data: Buffer }>,
    ): void;
    SendClientMessage(
      to: number,
      window: number,
      type: number,
      format: 32,
      data: number[],
      mask: 0,
    ): void;
    close(done: () => void): void;
  }

  export function createClient(
    done: Callback<{ client: Client; screen: { root: number }[] }>,
  ): void;
}
