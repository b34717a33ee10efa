/** esbuild bundles a spec as its text. */
declare module "*.mc" {
  const text: string;
  export default text;
}
