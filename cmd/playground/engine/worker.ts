// The script of a Web Worker. It starts mc, which then talks to the page through ports of its own.
// The worker itself sends one message at most: what ended mc.

import "wasm_exec";
import type { Start } from "./protocol";
import { specImports } from "./specs";

/** The globals that mc and Go's glue use. */
const globals = globalThis as unknown as {
  ports: Start["ports"];
  fs: { writeSync(file: number, bytes: Uint8Array): number };
};

// Go's runtime prints why it fails, and then the stacks, which are of no use here.
let printed = "";
globals.fs.writeSync = (_, bytes) => {
  if (printed.length < 1000) printed += new TextDecoder().decode(bytes);
  return bytes.length;
};

function fail(cause: string): void {
  postMessage(cause);
  close();
}

async function start({ module, ports }: Start): Promise<void> {
  globals.ports = ports;
  const go = new Go();
  const specs = specImports(() => instance.exports["mem"] as WebAssembly.Memory);
  const instance: WebAssembly.Instance = await WebAssembly.instantiate(module, { ...go.importObject, specs });
  go.exit = () => {
    fail(printed.trim().split("\n\n")[0] ?? "");
  };
  await go.run(instance);
}

// An exception that passes through Go's frames, as when the stack overflows, leaves mc in no state to go on.
addEventListener("error", (event) => {
  event.preventDefault();
  fail(event.message);
});

addEventListener("message", (event: MessageEvent<Start>) => {
  start(event.data).catch((error: unknown) => {
    fail(String(error));
  });
});
