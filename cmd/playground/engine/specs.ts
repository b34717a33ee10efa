// Compiles and runs specs for mc, which translates them to WebAssembly. The other side of these imports is
// model/lang/internal/wasm/host_js.go.

type Exported = (a: number, b: number, c: number, d: number) => number;

interface Form {
  setBase: Exported;
  /** A spec has only the drivers that it needs. */
  drivers: (Exported | undefined)[];
}

const driverCount = 4;

/** Returns the imports. `memory` gives that of mc, in which the code of a spec works too. */
export function specImports(memory: () => WebAssembly.Memory): WebAssembly.ModuleImports {
  const forms: (Form | undefined)[] = [];
  return {
    compile(address: number, bytes: number): number {
      // An address past 2 GiB arrives as a negative number.
      const module = new WebAssembly.Module(new Uint8Array(memory().buffer, address >>> 0, bytes));
      // Polling never has to stop a call, since the page ends a worker that does not answer.
      const { exports } = new WebAssembly.Instance(module, { mc: { memory: memory(), poll: () => 0 } });
      const drivers = Array.from({ length: driverCount }, (_, i) => exports[`driver${String(i)}`] as Exported);
      return forms.push({ setBase: exports["setBase"] as Exported, drivers }) - 1;
    },

    run(id: number, driver: number, base: number, sources: number, end: number, targets: number, ends: number): number {
      const form = forms[id];
      const drive = form?.drivers[driver];
      if (!form || !drive) throw new Error("the compiled spec is gone");
      form.setBase(base, 0, 0, 0);
      return drive(sources, end, targets, ends);
    },

    release(id: number): void {
      forms[id] = undefined;
    },
  };
}
