// The boundary to the WebAssembly build of the C interface, bitstep/bitstep.h.

type Argument = number | string | Uint8Array | null;
type Exported = (...values: number[]) => number | bigint | undefined;

const WASI_NOT_SUPPORTED = 52;

export class Module {
  private readonly memory: WebAssembly.Memory;

  private constructor(private readonly exports: WebAssembly.Exports) {
    this.memory = exports.memory as WebAssembly.Memory;
    (exports._initialize as Exported)();
  }

  static async load(bytes: BufferSource): Promise<Module> {
    // The simulation does no I/O. The C library imports some for its dying words.
    const wasi = new Proxy({}, { get: () => () => WASI_NOT_SUPPORTED });
    const { instance } = await WebAssembly.instantiate(bytes, { wasi_snapshot_preview1: wasi });
    return new Module(instance.exports);
  }

  /** Calls `bitstep_<name>`. Text and bytes are copied in for the length of the call. */
  call<Result = number>(name: string, ...values: Argument[]): Result {
    const copies: number[] = [];
    const pointerTo = (value: string | Uint8Array) => {
      const bytes = typeof value === "string" ? new TextEncoder().encode(`${value}\0`) : value;
      const pointer = this.succeed("alloc", bytes.length + 1);
      copies.push(pointer);
      this.bytes(pointer, bytes.length).set(bytes);
      return pointer;
    };
    try {
      const numbers = values.map((value) =>
        value === null || typeof value === "number" ? (value ?? 0) : pointerTo(value),
      );
      return (this.exports[`bitstep_${name}`] as Exported)(...numbers) as Result;
    } finally {
      for (const pointer of copies) this.call("free", pointer);
    }
  }

  /** The same for a function that fails with null or false, which becomes an exception. */
  succeed(name: string, ...values: Argument[]): number {
    const result = this.call(name, ...values);
    if (result === 0) throw this.lastError();
    return result >>> 0;
  }

  json<Result>(name: string, ...values: Argument[]): Result {
    return JSON.parse(this.text(this.succeed(name, ...values))) as Result;
  }

  /** A copy of what a function returns along with a count of items. */
  array(name: string, handle: number, itemBytes: number): Uint8Array {
    const count = this.succeed("alloc", 4);
    try {
      const pointer = this.succeed(name, handle, count);
      const items = new DataView(this.memory.buffer).getUint32(count, true);
      return this.bytes(pointer, items * itemBytes).slice();
    } finally {
      this.call("free", count);
    }
  }

  text(pointer: number): string {
    const rest = this.bytes(pointer >>> 0);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  lastError(): Error {
    return new Error(this.text(this.call("error")));
  }

  // Memory can grow in any call, so a view of it is never kept.
  private bytes(pointer: number, length?: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, pointer, length);
  }
}
