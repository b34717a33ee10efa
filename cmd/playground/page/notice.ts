// The banner for what the user must know and did not ask for.
import { byId } from "./dom";

const banner = byId("notice", HTMLElement);
const text = byId("notice-text", HTMLElement);
byId("notice-close", HTMLButtonElement).onclick = dismissNotice;

export function notify(message: string): void {
  banner.hidden = false;
  text.textContent = message;
}

export function dismissNotice(): void {
  banner.hidden = true;
  text.textContent = "";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function notifyOfError(error: unknown): void {
  notify(messageOf(error));
}
