// The package has no types. These are the parts in use.
declare module "x11" {
  type Callback<T> = (error: Error | null, value: T) => void;

  interface Client {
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
