// Work in the fragment of a link: "#v1=", and then its JSON, gzipped, in base64url.
// Browsers do not send a fragment to the host, and gzip's checksum shows if a link was damaged.
import { maxSpecBytes, readWork, type Work } from "./work";

const version = 1;

/** Firefox refuses addresses of more than 2^20 characters. */
const maxFragment = 1_000_000;

const damaged = "This link is damaged, perhaps cut short when it was copied. Ask for the whole link.";
const tooLarge = "This link holds more than 2 MiB, which is too large for a spec.";

export async function fragmentOf(work: Work): Promise<string> {
  const json = new Blob([JSON.stringify(work)]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const fragment = `#v${version}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (json.size > maxSpecBytes || fragment.length > maxFragment) {
    throw new Error("This spec is too large for a link. Download it, and send the file.");
  }
  return fragment;
}

/** Returns the work in a fragment. It rejects with a message for the user. */
export async function workIn(fragment: string): Promise<Work> {
  if (fragment.length > maxFragment) throw new Error(tooLarge);
  const [, linkVersion, data] = /^#v(\d+)=(.*)$/.exec(fragment) ?? [];
  if (Number(linkVersion) > version) {
    throw new Error("This link was made by a newer playground. Reload the page, or open the link where it was made.");
  }
  let work: Work | undefined;
  try {
    const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    work = readWork(JSON.parse(await unpack(bytes)));
  } catch (cause) {
    throw new Error(cause instanceof RangeError ? tooLarge : damaged, { cause });
  }
  if (!work || Number(linkVersion) !== version) throw new Error(damaged);
  return work;
}

/** Rejects with a RangeError as soon as the text is too long, since a short link can unpack to gigabytes. */
async function unpack(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  // A browser unpacks all of a piece at once, so the pieces are small.
  const pieceSize = 4096;
  let fed = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(stream) {
      if (fed >= bytes.length) stream.close();
      else stream.enqueue(bytes.subarray(fed, (fed += pieceSize)));
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts: BlobPart[] = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > maxSpecBytes) {
      await reader.cancel();
      throw new RangeError();
    }
    parts.push(part.value);
  }
  return new Blob(parts).text();
}
