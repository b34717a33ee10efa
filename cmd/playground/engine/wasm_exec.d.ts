// Go's glue for WebAssembly, from lib/wasm of the toolchain. Importing it defines these globals.
declare module "wasm_exec" {}

declare class Go {
  importObject: WebAssembly.Imports;
  exit: (status: number) => void;
  run(instance: WebAssembly.Instance): Promise<void>;
}
